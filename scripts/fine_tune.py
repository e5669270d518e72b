"""Fine-tune the encoder without some of the inner folds, and score those."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.models.fine_tuning.folds import FoldEncoder, fine_tune
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    encoder: str,
    split: Path,
    settings: Path,
    trained: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    start, count = stamps.FINE_TUNING.read(settings)
    found = fine_tune(own, cache.read_folds(split, fold), int(encoder) - 1, count, start)
    write_bundle(trained, found, list[FoldEncoder])


if __name__ == "__main__":
    run_step(main)
