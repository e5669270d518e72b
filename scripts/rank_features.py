"""Score every feature against one target, on the training rows."""

from pathlib import Path

from corpusmill.analysis.ranking import rank_features
from corpusmill.evaluation.choice import Choice
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import write_parquet
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    preprocessing: list[Path],
    choice: Path,
    ranking: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    rows, k = cache.read_split(split).described, read_bundle(choice, Choice).fit.candidate.k
    write_parquet(ranking, rank_features(own, rows, cache.read_preprocessing(preprocessing), k))


if __name__ == "__main__":
    run_step(main)
