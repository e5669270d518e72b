"""Joins shards: the labelled ones for the models, and all of them for the result tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from corpusmill.errors import UserError
from corpusmill.features.extraction import KEPT_NOTHING, Extracted, Reading
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.fingerprints import Fingerprints


@dataclass(frozen=True)
class Aggregate:
    features: FeatureSet
    fingerprints: Fingerprints


def aggregate(shards: Sequence[Extracted], min_documents: Mapping[str, int]) -> Aggregate:
    """A term in fewer than `min_documents` of all is too rare in any fold too, so it goes now."""
    check_readable(reading for shard in shards for reading in shard.readings)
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
    readings = [Reading(id, "skipped", reason) for id, reason in skipped.items()]
    values = []
    for shard in shards:
        readings += shard.readings
        values.append(replace(shard.features, terms={}))
    check_readable(readings)
    columns = {
        name: pa.array([getattr(reading, name) for reading in readings], pa.string())
        for name in ("id", "status", "detail")
    }
    return pa.table(columns).sort_by("id"), merge_features(values, {}).table()


def check_readable(readings: Iterable[Reading]) -> None:
    tried = [reading for reading in readings if reading.status != "skipped"]
    if not tried:
        raise UserError("None of the files is HTML, XML or text.\nCheck documents.path.")
    if all(reading.status == "empty" and reading.detail == KEPT_NOTHING for reading in tried):
        raise UserError(
            "documents.keep finds no text in any document.\n"
            "Correct the selector, and try it with `corpusmill preview`."
        )
    failed = sorted((each for each in tried if each.status == "failed"), key=lambda each: each.id)
    if len(failed) > len(tried) / 2:
        raise UserError(
            f"{len(failed):,} of {len(tried):,} documents could not be read. The first is "
            f"{failed[0].id}: {failed[0].detail}.\nMend that cause, and run again."
        )
