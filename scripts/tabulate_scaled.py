"""Write the labelled documents' features as the models see them."""

from corpusmill import paths
from corpusmill.prepare.scaling import scaled_table
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main() -> None:
    features, training = cache.read_aggregate().features, cache.read_split().described
    write_parquet(paths.SCALED, scaled_table(features, training, stamps.SCALING.read()))


if __name__ == "__main__":
    run_step(main)
