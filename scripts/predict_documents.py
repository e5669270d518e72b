"""Apply every target's saved model to one shard of unlabelled documents."""

from pathlib import Path

from corpusmill.evaluation.gathering import score_new
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.models.cross_fitting import CrossFitted
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    features: list[Path],
    labelled: Path,
    saved: list[Path],
    cross_fitted: list[Path],
    predictions: Path,
) -> None:
    rest = cache.read_features(features, mapped=True).without(
        set(cache.read_features([labelled]).ids)
    )
    others = [read_bundle(file, CrossFitted, mapped=True) for file in cross_fitted]
    write_bundle(predictions, score_new(list(map(read_model, saved)), others, rest))


if __name__ == "__main__":
    run_step(main)
