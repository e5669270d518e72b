"""Refit the chosen model on every labelled document."""

from dataclasses import replace
from pathlib import Path

from corpusmill.evaluation.choice import Choice
from corpusmill.io.bundle import read_bundle
from corpusmill.models.refitting import Refitted, Refitter
from corpusmill.models.saved.file import write_model
from corpusmill.preprocessing.network import Network
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    preprocessing: list[Path],
    choice: Path,
    members: list[Path],
    encoders: list[Path],
    network: Path | None,
    lent: Path | None,
    texts: list[Path],
    settings: Path,
    saved: Path,
) -> None:
    own, found = (
        cache.read_task(task, labels, cache.read_features(features)),
        read_bundle(choice, Choice),
    )
    around = read_bundle(network, Network).around if network else None
    if around and lent:
        around = replace(around, lent=cache.read_features([lent]))
    ready = [each for file in members for each in read_bundle(file, list[Refitted])]
    refitter = Refitter(
        own, cache.read_preprocessing(preprocessing), cache.read_encoders(encoders), ready
    )
    model = refitter.save(
        found.name, found.fit, cache.read_inputs(settings, texts), around, found.text_alone
    )
    write_model(saved, model)


if __name__ == "__main__":
    run_step(main)
