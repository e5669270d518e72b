"""List the labels most likely to be wrong, and the documents most worth labelling."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.evaluate.outlook import Suggestions, label_next_sheet, review_sheet
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.study.lookup import Lookup
from corpusmill.tables import read_parquet, write_csv


def main(target: str) -> None:
    task, settings = cache.read_task(target), stamps.OUTLOOK.read(target)
    unseen, predictions = cache.read_evaluation(target).unseen, read_parquet(paths.PREDICTIONS)
    lookup = Lookup()
    review = review_sheet(task, unseen, settings.ties, lookup.texts)
    sheet = label_next_sheet(task.target, predictions, settings, lookup.words, lookup.texts)
    write_csv(paths.review(target), review)
    write_csv(paths.label_next(target), sheet)
    write_bundle(paths.suggestions(target), Suggestions.of(review, sheet))


if __name__ == "__main__":
    run_step(main)
