"""Score every feature against one target, on the training rows."""

from corpusmill import paths
from corpusmill.evaluate.ranking import rank_features
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main(target: str) -> None:
    task, rows = cache.read_task(target), cache.read_split().described
    k = cache.read_evaluation(target).fit.candidate.k
    write_parquet(paths.ranking(target), rank_features(task, rows, stamps.SCALING.read(), k))


if __name__ == "__main__":
    run_step(main)
