"""Estimate each class's share of the whole corpus, corrected for the model's errors."""

from corpusmill import paths
from corpusmill.evaluate.outlook import prevalence
from corpusmill.evaluate.prevalence import Share
from corpusmill.files import write_json
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import read_parquet


def main(target: str) -> None:
    task, unseen = cache.read_task(target), cache.read_evaluation(target).unseen
    is_random = stamps.OUTLOOK.read(target).is_random
    shares = prevalence(task, unseen, read_parquet(paths.PREDICTIONS), is_random=is_random)
    write_json(paths.prevalence(target), shares, dict[str, Share])


if __name__ == "__main__":
    run_step(main)
