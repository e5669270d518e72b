"""Combine the blocks' models on their out-of-fold scores."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.stacking.stack import stack_models
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    split: Path,
    scalings: list[Path],
    selections: Path | None,
    members: list[Path],
    fit: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    found = stack_models(
        cache.read_members(members), own, cache.read_prepared(split, fold, scalings, selections)
    )
    write_bundle(fit, found)
    for candidate, value in found.tried:
        print(f"{own.target.metric} {value:.4f} with {candidate.parameters(own.target)}")


if __name__ == "__main__":
    run_step(main)
