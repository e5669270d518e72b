"""Joins shards: the labelled ones for the models, and all of them for the result tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.fingerprints import Fingerprints
from corpusmill.features.readings import as_skipped, check_readable, join_readings
from corpusmill.features.shard_text import ShardText


def join_fingerprints(shards: Sequence[ShardText]) -> tuple[list[str], Fingerprints]:
    """The labelled shards' ids in sorted order, with their fingerprints."""
    check_readable(join_readings(shard.readings for shard in shards))
    prints = [shard.fingerprints for shard in shards if shard.fingerprints]
    ids = [id for shard in shards for id in shard.ids.to_pylist()]
    joined = Fingerprints(
        np.concatenate([each.exact for each in prints]),
        np.concatenate([each.sketches for each in prints]),
    )
    order = sorted(range(len(ids)), key=ids.__getitem__)
    return sorted(ids), joined.take(np.array(order, dtype=int))


def aggregate(shards: Sequence[FeatureSet], ids: list[str], min_documents: int) -> FeatureSet:
    """Join one block's shards, and keep the rows of `ids` and the terms that a fold could use."""
    merged = merge_features(shards, dict.fromkeys(shards[0].terms, min_documents))
    if merged.ids == ids:
        return merged
    return merged.take(pc.index_in(pa.array(ids), pa.array(merged.ids)).to_numpy())


def tabulate(
    readings: Iterable[Column],
    tables: Sequence[FeatureSet],
    skipped: Mapping[str, str],
    encoding: str | None,
) -> tuple[pa.Table, pa.Table]:
    """Tables of every file's status, and of the readable documents' named features.

    `encoding` is that of the table whose rows the documents are.
    """
    check_readable(statuses := join_readings([as_skipped(skipped), *readings]))
    documents = pa.Table.from_struct_array(statuses).sort_by("id")
    encodings = documents["encoding"].fill_null(pa.scalar(encoding, pa.string()))
    place = documents.column_names.index("encoding")
    return documents.set_column(place, "encoding", encodings), merge_features(
        [each.only(each.values) for each in tables], {}
    ).table()
