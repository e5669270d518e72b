"""Tune one model on the inner folds, then predict the outer fold's test rows."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.fits import fit_model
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
    members: list[Path],
    fit: Path,
    workers: int,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds = cache.read_prepared(split, fold, scalings, selections)
    found = fit_model(stamps.MODEL.read(settings), own, folds, cache.read_members(members), workers)
    write_bundle(fit, found)
    for candidate, value in found.tried:
        print(f"{own.target.metric} {value:.4f} with {candidate.parameters(own.target)}")


if __name__ == "__main__":
    run_step(main)
