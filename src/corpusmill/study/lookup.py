"""Fetches a few documents by id, a shard at a time."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from corpusmill import paths
from corpusmill.corpus.items import Unreadable
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.shards import Entry
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.files import read_json
from corpusmill.study import cache, stamps


def texts(ids: Sequence[str]) -> dict[str, str]:
    extraction, root = stamps.EXTRACTION.read(), read_json(paths.SOURCE, Path)
    found = dict.fromkeys(ids, "")
    for shard, wanted in _by_shard(ids).items():
        for entry in read_json(paths.listing(shard), list[Entry]):
            if entry.id in wanted:
                with suppress(Unreadable):
                    found[entry.id] = load_document(
                        entry, root, extraction.keep, extraction.drop
                    ).text
    return found


def words(ids: Sequence[str]) -> FeatureSet:
    """The documents' words, in order of id."""
    parts = []
    for shard, wanted in _by_shard(ids).items():
        features = cache.read_extracted(shard, ["words"]).features.only(["words"])
        parts.append(features.take(np.flatnonzero([id in wanted for id in features.ids])).pruned())
    return merge_features(parts, {})


def _by_shard(ids: Sequence[str]) -> dict[str, set[str]]:
    places, shards = read_json(paths.PLACES, dict[str, str]), defaultdict(set)
    for id in ids:
        shards[places[id]].add(id)
    return shards
