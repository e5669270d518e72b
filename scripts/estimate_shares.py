"""Estimate each class's share of the whole corpus, corrected for the model's errors."""

from pathlib import Path

from corpusmill.analysis.prevalence import Share, prevalence
from corpusmill.io.files import write_json
from corpusmill.io.tables import read_parquet
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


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
        stamps.SUGGESTION.read(settings).is_random,
    )
    found = prevalence(own, unseen, read_parquet(predictions), is_random=is_random)
    write_json(shares, found, dict[str, Share])


if __name__ == "__main__":
    run_step(main)
