"""Apply every target's saved model to the rest of a network, all at once."""

from pathlib import Path

import numpy as np

from corpusmill.evaluation.gathering import predict_new
from corpusmill.features.feature_set import join_parts, merge_features
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import write_parquet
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
    predictions: Path,
) -> None:
    features = merge_features(list(cache.read_shards(shards)), {})
    if neighbours:
        features = join_parts([features, cache.read_features([neighbours])])
    known = set(cache.read_features([labelled]).ids)
    rest = np.flatnonzero([id not in known for id in features.ids])
    features = placed(features, read_bundle(network, Network).around.graph).take(rest)
    write_parquet(predictions, predict_new(list(map(read_model, saved)), features))


if __name__ == "__main__":
    run_step(main)
