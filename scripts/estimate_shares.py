"""Estimate each class's share of the whole corpus, corrected for the model's errors."""

from pathlib import Path

from corpusmill.evaluate.outlook import prevalence
from corpusmill.evaluate.prevalence import Share
from corpusmill.files import write_json
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import read_parquet


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    evaluation: Path,
    predictions: Path,
    settings: Path,
    shares: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    unseen, is_random = (
        cache.read_evaluation(evaluation).unseen,
        stamps.OUTLOOK.read(settings).is_random,
    )
    found = prevalence(own, unseen, read_parquet(predictions), is_random=is_random)
    write_json(shares, found, dict[str, Share])


if __name__ == "__main__":
    run_step(main)
