"""Apply every target's saved model to one shard of unlabelled documents."""

from pathlib import Path

from corpusmill.evaluation.gathering import predict_new
from corpusmill.io.tables import write_parquet
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(features: list[Path], saved: list[Path], predictions: Path) -> None:
    write_parquet(
        predictions, predict_new(list(map(read_model, saved)), cache.read_features(features))
    )


if __name__ == "__main__":
    run_step(main)
