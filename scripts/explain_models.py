"""Find what sets a target's classes apart, and what each block and each further label adds."""

from pathlib import Path

from corpusmill.analysis.explanation import explain
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.lookup import Lookup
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
    texts: list[Path],
    settings: Path,
    explanation: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds, groups = (
        cache.read_prepared(split, "1", scalings, selections),
        cache.read_split(split).groups,
    )
    fitted = cache.read_fits(fits, stamps.EVALUATION.read(settings))
    first = {model: each[0] for model, each in fitted.items()}
    write_bundle(
        explanation,
        explain(own, folds, first, cache.read_members(members), groups, Lookup(texts).texts),
    )


if __name__ == "__main__":
    run_step(main)
