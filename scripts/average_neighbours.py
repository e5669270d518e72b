"""Give each document the features of its neighbours."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from corpusmill.features.blocks.neighbours import lent_features, neighbour_features
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.preprocessing.network import Network
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(network: Path, shards: list[Path], settings: Path, features: Path, lent: Path) -> None:
    own = lent_features(merge_features(list(cache.read_shards(shards)), {}))
    around = replace(read_bundle(network, Network).around, lent=own)
    parts = neighbour_features(around, np.arange(len(own.ids)), stamps.AVERAGING.read(settings))
    write_bundle(features, FeatureSet.of(own.ids, parts))
    write_bundle(lent, own)


if __name__ == "__main__":
    run_step(main)
