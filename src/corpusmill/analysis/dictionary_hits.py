"""The words by which each category of a dictionary was found, so that a false friend shows."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from corpusmill.features.blocks.dictionaries import DICTIONARIES, HITS
from corpusmill.features.feature_set import FeatureSet


def count_hits(shards: Iterable[FeatureSet], left_out: Collection[str]) -> dict[str, Counter[str]]:
    """By category, in the dictionaries' order."""
    found: dict[str, Counter[str]] = {}
    for shard in shards:
        found = found or {name: Counter() for name in shard.values[DICTIONARIES]}
        hits = shard.terms[HITS]
        totals = np.array([id not in left_out for id in shard.ids], dtype=int) @ hits.counts
        for name, total in zip(hits.vocabulary.to_pylist(), totals.tolist(), strict=True):
            category, _, hit = name.rpartition("\t")
            found[category][hit] += total
    return {name: +own for name, own in found.items()}
