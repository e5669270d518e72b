"""Choose a target's model by cross-validation, and only then score the test rows."""

from pathlib import Path

from corpusmill.evaluation.scores import evaluate, held_out_table
from corpusmill.io.bundle import write_bundle
from corpusmill.io.files import write_json
from corpusmill.io.tables import write_parquet
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    fits: list[Path],
    settings: Path,
    evaluation: Path,
    metrics: Path,
    predictions: Path,
) -> None:
    own, fitted = (
        cache.read_task(task, labels, cache.read_features(features)),
        cache.read_fits(fits, stamps.EVALUATION.read(settings)),
    )
    found = evaluate(fitted, own, cache.read_split(split))
    write_bundle(evaluation, found)
    write_json(metrics, found.metrics)
    write_parquet(predictions, held_out_table(fitted, own))


if __name__ == "__main__":
    run_step(main)
