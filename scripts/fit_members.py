"""Tune the stack's models of one block, and keep their out-of-fold scores."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.stacking.members import tune_members
from corpusmill.models.tuning import Tuned
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    split: Path,
    scalings: list[Path],
    selections: Path | None,
    settings: Path,
    members: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds = cache.read_prepared(split, fold, scalings, selections)
    write_bundle(members, tune_members(stamps.MEMBERS.read(settings), own, folds), list[Tuned])


if __name__ == "__main__":
    run_step(main)
