"""Write the labelled documents' features as the models see them."""

from pathlib import Path

from corpusmill.prepare.scaling import scaled_table
from corpusmill.script import run_step
from corpusmill.study import cache
from corpusmill.tables import write_parquet


def main(features: list[Path], split: Path, recipe: list[Path], table: Path) -> None:
    labelled, training = cache.read_features(features), cache.read_split(split).described
    write_parquet(table, scaled_table(labelled, training, cache.read_recipe(recipe)))


if __name__ == "__main__":
    run_step(main)
