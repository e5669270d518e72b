"""Find what each kind of evidence adds to a target's stack, and outline a tree."""

from pathlib import Path

from corpusmill.analysis.explanation import explain
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    scalings: list[Path],
    selections: Path,
    fits: list[Path],
    members: list[Path],
    settings: Path,
    explanation: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds = cache.read_prepared(split, "1", scalings, selections)
    fitted = cache.read_fits(fits, stamps.EVALUATION.read(settings))
    first, groups = {name: each[0] for name, each in fitted.items()}, cache.read_split(split).groups
    write_bundle(explanation, explain(own, folds, first, cache.read_members(members), groups))


if __name__ == "__main__":
    run_step(main)
