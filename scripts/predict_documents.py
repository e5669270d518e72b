"""Apply every target's saved model to one shard of unlabelled documents."""

from corpusmill import paths
from corpusmill.evaluate.gathering import predict_new
from corpusmill.models.saved.file import read_model
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main(shard: str) -> None:
    models = [read_model(paths.model(target)) for target in stamps.PREDICTION.read()]
    write_parquet(paths.predicted(shard), predict_new(models, cache.read_shard(shard).features))


if __name__ == "__main__":
    run_step(main)
