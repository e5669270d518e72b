"""Apply every target's saved model to the rest of a network, all at once."""

from pathlib import Path

from corpusmill.evaluation.gathering import score_new
from corpusmill.features.feature_set import join_parts, merge_features
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.models.cross_fitting import CrossFitted
from corpusmill.models.saved.file import read_model
from corpusmill.preprocessing.network import Network, placed
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(
    shards: list[Path],
    neighbours: Path | None,
    network: Path,
    labelled: Path,
    saved: list[Path],
    cross_fitted: list[Path],
    predictions: Path,
) -> None:
    features = merge_features(list(cache.read_shards(shards)), {})
    if neighbours:
        features = join_parts([features, cache.read_features([neighbours])])
    known = set(cache.read_features([labelled]).ids)
    features = placed(features, read_bundle(network, Network).around.graph).without(known)
    others = [read_bundle(file, CrossFitted) for file in cross_fitted]
    write_bundle(predictions, score_new(list(map(read_model, saved)), others, features))


if __name__ == "__main__":
    run_step(main)
