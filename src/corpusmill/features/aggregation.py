"""Joins shards: the labelled ones for the models, and all of them for the result tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from corpusmill.features.extraction import Extracted
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.fingerprints import Fingerprints
from corpusmill.features.readings import as_skipped, check_readable, join_readings


@dataclass(frozen=True)
class Aggregate:
    features: FeatureSet
    fingerprints: Fingerprints


def aggregate(shards: Sequence[Extracted], min_documents: Mapping[str, int]) -> Aggregate:
    """A term in fewer than `min_documents` of all is too rare in any fold too, so it goes now."""
    check_readable(join_readings(shard.readings for shard in shards))
    features = merge_features([shard.features for shard in shards], min_documents)
    return Aggregate(features, join_fingerprints(shards)[1])


def join_fingerprints(shards: Sequence[Extracted]) -> tuple[list[str], Fingerprints]:
    """The labelled shards' ids in sorted order, with their fingerprints."""
    prints = [shard.fingerprints for shard in shards if shard.fingerprints]
    ids = [id for shard in shards for id in shard.features.ids]
    joined = Fingerprints(
        np.concatenate([each.exact for each in prints]),
        np.concatenate([each.sketches for each in prints]),
    )
    order = sorted(range(len(ids)), key=ids.__getitem__)
    return sorted(ids), joined.take(np.array(order, dtype=int))


def tabulate(shards: Iterable[Extracted], skipped: Mapping[str, str]) -> tuple[pa.Table, pa.Table]:
    """Tables of every file's status and of the features. Terms are let go shard by shard."""
    parts, values = [as_skipped(skipped)], []
    for shard in shards:
        parts.append(shard.readings)
        values.append(replace(shard.features, terms={}))
    check_readable(readings := join_readings(parts))
    return pa.Table.from_struct_array(readings).sort_by("id"), merge_features(values, {}).table()
