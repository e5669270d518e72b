"""Write the saved model's weights, in units that a reader can use."""

from pathlib import Path

from corpusmill.analysis.coefficients import coefficient_table
from corpusmill.io.tables import write_parquet
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(task: Path, labels: Path, features: list[Path], saved: Path, coefficients: Path) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    write_parquet(coefficients, coefficient_table(read_model(saved), own))


if __name__ == "__main__":
    run_step(main)
