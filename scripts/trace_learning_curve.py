"""Score a plain model of one target on more and more of the training documents."""

from pathlib import Path

from corpusmill.analysis.learning_curve import Curve, learning_curve
from corpusmill.io.files import write_json
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    scalings: list[Path],
    code: Path,
    curve: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    inner = cache.read_prepared(split, "1", scalings, None)[:-1]
    write_json(curve, learning_curve(own, inner), Curve)


if __name__ == "__main__":
    run_step(main)
