"""Merge out-of-fold, held-out and new predictions into one table."""

from corpusmill import paths
from corpusmill.evaluate.gathering import gather, predict_labelled
from corpusmill.models.saved.file import read_model
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import read_parquet, write_csv, write_parquet


def main() -> None:
    shards, given = stamps.GATHERING.read()
    targets = stamps.PREDICTION.read()
    labelled = predict_labelled(
        [read_model(paths.model(target)) for target in targets],
        [cache.read_evaluation(target) for target in targets],
        cache.read_aggregate().features,
    )
    table = gather([labelled, *(read_parquet(paths.predicted(shard)) for shard in shards)], given)
    write_parquet(paths.PREDICTIONS, table)
    write_csv(paths.PREDICTIONS_CSV, table)


if __name__ == "__main__":
    run_step(main)
