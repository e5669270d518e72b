"""Refit the chosen model without each fold of the corpus in turn, and without the test rows."""

from pathlib import Path

from corpusmill.arrays import FloatArray
from corpusmill.evaluation.choice import Choice
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.models.cross_fitting import CrossFitted, cross_fit
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    preprocessing: list[Path],
    choice: Path,
    settings: Path,
    cross_fitted: Path,
    expected: Path,
) -> None:
    is_needed = stamps.CROSS_FITTING.read(settings)
    own = cache.read_task(
        task, labels, cache.read_features(features if is_needed else features[:1])
    )
    models = CrossFitted(own.target, {}, [], None, own.seed)
    if is_needed:
        fit, training = read_bundle(choice, Choice).fit, cache.read_split(split).described
        models = cross_fit(own, cache.read_preprocessing(preprocessing), fit, training)
    write_bundle(cross_fitted, models)
    write_bundle(expected, models.expect(own.features), FloatArray)


if __name__ == "__main__":
    run_step(main)
