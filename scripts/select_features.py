"""Rank features for one target, on each fold's training rows."""

from pathlib import Path

from corpusmill.cores import in_copies
from corpusmill.io.bundle import write_bundle
from corpusmill.preprocessing.scaling import check_not_empty
from corpusmill.preprocessing.selection import Selection
from corpusmill.progress import track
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
    own, folds = (
        cache.read_task(task, labels, cache.read_features(features)),
        cache.read_prepared(split, fold, scalings, None),
    )
    for each in folds:
        check_not_empty(each.scaling)
    found = in_copies(lambda each: own.select(each.fold.train, each.scaling), folds, workers)
    write_bundle(selections, list(track(found, "fold", len(folds))), list[Selection])


if __name__ == "__main__":
    run_step(main)
