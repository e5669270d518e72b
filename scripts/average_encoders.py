"""Give the stack its fine-tuned member, whose weights are the mean of the folds' encoders."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.fine_tuning.folds import fine_tuned_member
from corpusmill.models.tuning import Tuned
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    split: Path,
    encoders: list[Path],
    members: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    outer = cache.read_folds(split, fold)[-1]
    member = fine_tuned_member(cache.read_encoders(encoders), own, outer)
    write_bundle(members, [member], list[Tuned])


if __name__ == "__main__":
    run_step(main)
