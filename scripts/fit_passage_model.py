"""Predict the labelled documents' passages out of fold, and calibrate a model for the others."""

from pathlib import Path

from corpusmill.evaluation.choice import Choice
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.models.passages import fit_passage_model
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    preprocessing: list[Path],
    choice: Path,
    fitted: Path,
) -> None:
    own, fit = (
        cache.read_task(task, labels, cache.read_features(features)),
        read_bundle(choice, Choice).fit,
    )
    settings = cache.read_preprocessing(preprocessing)
    write_bundle(fitted, fit_passage_model(own, settings, fit, cache.read_split(split)))


if __name__ == "__main__":
    run_step(main)
