"""Refit one large block's members on every labelled document, ready for the saved stack."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.refitting import Refitted, Refitter
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    preprocessing: list[Path],
    members: list[Path],
    refitted: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    refitter = Refitter(own, cache.read_preprocessing(preprocessing))
    tuned = [(each.plan, each.candidate) for each in cache.read_members(members)]
    write_bundle(refitted, refitter.members(tuned), list[Refitted])


if __name__ == "__main__":
    run_step(main)
