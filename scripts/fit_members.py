"""Tune the stack's models of one block, and keep their out-of-fold scores."""

from pathlib import Path

from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.models.stacking.members import tune_members
from corpusmill.models.tuning import Tuned
from corpusmill.preprocessing.selection import Selection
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
    pair_selections: Path | None,
    settings: Path,
    members: Path,
    workers: int,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds = cache.read_prepared(split, fold, scalings, selections)
    of_pairs = read_bundle(pair_selections, list[Selection]) if pair_selections else []
    tuned = tune_members(stamps.MEMBERS.read(settings), own, folds, of_pairs, workers)
    write_bundle(members, tuned, list[Tuned])


if __name__ == "__main__":
    run_step(main)
