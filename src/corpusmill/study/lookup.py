"""Fetches a few documents by id, a shard at a time."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from corpusmill import paths
from corpusmill.corpus.items import Unreadable
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.shards import Places, read_listing
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.files import read_json
from corpusmill.study import cache, stamps


class Lookup:
    def texts(self, ids: Sequence[str]) -> dict[str, str]:
        how, root = stamps.EXTRACTION.read(), read_json(paths.SOURCE, Path)
        found = dict.fromkeys(ids, "")
        for shard, rows in self._rows_by_shard(ids).items():
            for entry in read_listing(paths.listing(shard), rows):
                with suppress(Unreadable):
                    found[entry.id] = load_document(entry, root, how.keep, how.drop).text
        return found

    def words(self, ids: Sequence[str]) -> FeatureSet:
        """The documents' words, in order of id."""
        wanted, parts = set(ids), []
        for shard in self._rows_by_shard(ids):
            features = cache.map_words(shard)
            rows = np.flatnonzero(list(map(wanted.__contains__, features.ids)))
            parts.append(features.take(rows).pruned())
        return merge_features(parts, {})

    @cached_property
    def _places(self) -> Places:
        return read_json(paths.PLACES, Places)

    def _rows_by_shard(self, ids: Sequence[str]) -> dict[str, list[int]]:
        wanted = set(ids)
        return {
            shard: [row for row, id in enumerate(members) if id in wanted]
            for shard, members in self._places.items()
            if not wanted.isdisjoint(members)
        }
