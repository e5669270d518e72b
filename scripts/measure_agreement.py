"""Measure how well a target's coders agree with each other, and the model with them."""

from pathlib import Path

from corpusmill.evaluation.agreement import measure_agreement
from corpusmill.io.bundle import write_bundle
from corpusmill.io.tables import read_parquet, write_parquet
from corpusmill.workflow import stamps
from corpusmill.workflow.script import run_step


def main(settings: Path, predictions: Path | None, table: Path, for_report: Path) -> None:
    found = measure_agreement(
        stamps.AGREEMENT.read(settings), read_parquet(predictions) if predictions else None
    )
    write_parquet(table, found.table())
    write_bundle(for_report, found)


if __name__ == "__main__":
    run_step(main)
