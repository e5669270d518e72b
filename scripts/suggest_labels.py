"""List the labels most likely to be wrong, and the documents most worth labelling."""

from pathlib import Path

from corpusmill.analysis.active_learning import label_next_sheet
from corpusmill.analysis.label_issues import review_sheet
from corpusmill.analysis.suggestions import Suggestions
from corpusmill.io.bundle import write_bundle
from corpusmill.io.tables import read_parquet, write_csv
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.lookup import Lookup
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    texts: list[Path],
    words: list[Path],
    evaluation: Path,
    uncertainty: Path,
    settings: Path,
    review: Path,
    label_next: Path,
    for_report: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    config, lookup = stamps.SUGGESTION.read(settings), Lookup(texts, words)
    doubtful = review_sheet(
        own, cache.read_evaluation(evaluation).unseen, config.ties, lookup.texts
    )
    sheet = label_next_sheet(
        own.target, read_parquet(uncertainty), config, lookup.words, lookup.texts
    )
    write_csv(review, doubtful)
    write_csv(label_next, sheet)
    write_bundle(for_report, Suggestions.of(doubtful, sheet))


if __name__ == "__main__":
    run_step(main)
