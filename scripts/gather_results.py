"""Merge out-of-fold, held-out and new predictions into one table."""

from pathlib import Path

from corpusmill.evaluation.gathering import gather, predict_labelled
from corpusmill.io.tables import read_parquet, write_csv, write_parquet
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    new: list[Path],
    features: list[Path],
    evaluations: list[Path],
    saved: list[Path],
    settings: Path,
    parquet: Path,
    csv: Path,
) -> None:
    models, found = list(map(read_model, saved)), list(map(cache.read_evaluation, evaluations))
    labelled = predict_labelled(models, found, cache.read_features(features))
    table = gather([labelled, *map(read_parquet, new)], stamps.GATHERING.read(settings))
    write_parquet(parquet, table)
    write_csv(csv, table)


if __name__ == "__main__":
    run_step(main)
