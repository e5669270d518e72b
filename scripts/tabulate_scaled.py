"""Write the labelled documents' features as the models see them."""

from pathlib import Path

from corpusmill.io.tables import write_parquet
from corpusmill.preprocessing.scaling import scaled_table
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(features: list[Path], split: Path, preprocessing: list[Path], table: Path) -> None:
    labelled, training = cache.read_features(features), cache.read_split(split).described
    write_parquet(table, scaled_table(labelled, training, cache.read_preprocessing(preprocessing)))


if __name__ == "__main__":
    run_step(main)
