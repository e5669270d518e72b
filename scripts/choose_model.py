"""Choose a target's model by cross-validation."""

from pathlib import Path

from corpusmill.evaluation.choice import choose_model
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    fits: list[Path],
    settings: Path,
    is_auto: Path,
    choice: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    fitted = cache.read_fits(fits, stamps.EVALUATION.read(settings))
    favours_stack = stamps.CHOICE.read(is_auto)
    found = choose_model(fitted, own, cache.read_split(split), favours_stack=favours_stack)
    write_bundle(choice, found)


if __name__ == "__main__":
    run_step(main)
