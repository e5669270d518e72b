"""Score a target's models on the test rows."""

from pathlib import Path

from corpusmill.evaluation.choice import Choice
from corpusmill.evaluation.scores import evaluate, held_out_table
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.io.files import write_json
from corpusmill.io.tables import write_parquet
from corpusmill.sampling.weighting import Weighting
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    fits: list[Path],
    settings: Path,
    choice: Path,
    weighting: Path,
    evaluation: Path,
    metrics: Path,
    predictions: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    fitted = cache.read_fits(fits, stamps.EVALUATION.read(settings))
    weights = read_bundle(weighting, Weighting)
    found = evaluate(fitted, read_bundle(choice, Choice), weights, own, cache.read_split(split))
    write_bundle(evaluation, found)
    write_json(metrics, found.metrics)
    write_parquet(predictions, held_out_table(fitted, weights, own))


if __name__ == "__main__":
    run_step(main)
