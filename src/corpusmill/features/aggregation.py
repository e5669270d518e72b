"""Joins shards: the labelled ones for the models, and all of them for the result tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.features.feature_set import FeatureSet, common_type, merge_features
from corpusmill.features.fingerprints import Fingerprints
from corpusmill.features.readings import as_skipped, check_readable, join_readings
from corpusmill.features.shard_text import ShardText
from corpusmill.progress import stage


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
    with stage("joining the shards"):
        merged = merge_features(shards, dict.fromkeys(shards[0].terms, min_documents))
    if merged.ids == ids:
        return merged
    return merged.take(pc.index_in(pa.array(ids), pa.array(merged.ids)).to_numpy())


def tabulate_statuses(
    readings: Iterable[Column], skipped: Mapping[str, str], encoding: str | None
) -> pa.Table:
    """A row for every file. `encoding` is that of the table whose rows the documents are."""
    check_readable(statuses := join_readings([as_skipped(skipped), *readings]))
    documents = pa.Table.from_struct_array(statuses)
    encodings = documents["encoding"].fill_null(pa.scalar(encoding, pa.string()))
    return documents.set_column(documents.column_names.index("encoding"), "encoding", encodings)


def tabulate_features(shards: Iterable[FeatureSet]) -> list[pa.Table]:
    """A table of each shard's named features. All have the same schema."""
    tables = [each.table() for each in shards]
    schema = pa.schema(
        (name, common_type(name, (each.schema.field(place).type for each in tables)))
        for place, name in enumerate(tables[0].column_names)
    )
    return [each.cast(schema) for each in tables]
