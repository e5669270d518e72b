"""Merge out-of-fold, held-out and new predictions into one table."""

from pathlib import Path

from corpusmill.evaluation.gathering import Scored, gather, predict_labelled, read_scored
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import write_csv, write_parquet
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    new: list[Path],
    features: list[Path],
    evaluations: list[Path],
    saved: list[Path],
    settings: Path,
    columns: Path,
    parquet: Path,
    csv: Path,
) -> None:
    models, found = list(map(read_model, saved)), list(map(cache.read_evaluation, evaluations))
    labelled = predict_labelled(models, found, cache.read_features(features))
    rest = [read_scored(models, read_bundle(file, Scored)) for file in new]
    table = gather(
        [labelled, *rest], stamps.GATHERING.read(settings), stamps.ESTIMATED.read(columns)
    )
    write_parquet(parquet, table)
    write_csv(csv, table)


if __name__ == "__main__":
    run_step(main)
