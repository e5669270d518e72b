"""Rank features for one target, on each fold's training rows."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.preprocessing.scaling import check_not_empty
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
) -> None:
    own, folds = (
        cache.read_task(task, labels, cache.read_features(features)),
        cache.read_prepared(split, fold, scalings, None),
    )
    for each in folds:
        check_not_empty(each.scaling)
    write_bundle(
        selections, [own.select(each.fold.train, each.scaling) for each in folds], list[Selection]
    )


if __name__ == "__main__":
    run_step(main)
