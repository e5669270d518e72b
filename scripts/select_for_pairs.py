"""Rank features again without each pair of inner folds, for the stack's members."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.stacking.members import select_for_pairs
from corpusmill.preprocessing.selection import Selection
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    split: Path,
    scalings: list[Path],
    selections: Path,
    workers: int,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    *inner, _ = cache.read_prepared(split, fold, scalings, None)
    write_bundle(selections, select_for_pairs(own, inner, workers), list[Selection])


if __name__ == "__main__":
    run_step(main)
