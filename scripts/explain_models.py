"""Find what sets a target's classes apart, and what each block and each further label adds."""

from pathlib import Path

from corpusmill.bundle import write_bundle
from corpusmill.evaluate.explanation import explain
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.study.lookup import Lookup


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
