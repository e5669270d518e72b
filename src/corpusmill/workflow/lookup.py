"""Fetches a few documents' texts or words by id, a shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.corpus.document import text_of
from corpusmill.corpus.listing import read_listing
from corpusmill.corpus.loading import as_document, fetch
from corpusmill.corpus.parsing import Parsing
from corpusmill.features.blocks.zones import zone_texts_by_prefix
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.io.bundle import read_bundle
from corpusmill.progress import track
from corpusmill.workflow.cache import read_text


@dataclass(frozen=True)
class Lookup:
    text_files: Sequence[Path]
    word_files: Sequence[Path] = ()
    # Of the documents that are asked for, how many must have a term for it to be given.
    min_documents: int = 1

    def texts(self, ids: Sequence[str]) -> dict[str, str]:
        """A document that could not be read has none."""
        found, wanted = dict.fromkeys(ids, ""), pa.array(ids, pa.string())
        for shard in map(read_text, self.text_files):
            for row in np.flatnonzero(pc.is_in(shard.ids, wanted)).tolist():
                found[shard.ids[row].as_py()] = text_of(shard.contents.at(row))
        return found

    def words(self, ids: Sequence[str]) -> FeatureSet:
        """The documents' words, in order of id, if the study counts words."""
        wanted, parts = set(ids), []
        for file in track(self.word_files, "shard"):
            features = read_bundle(file, FeatureSet, mapped=True)
            if len(rows := np.flatnonzero(list(map(wanted.__contains__, features.ids)))):
                parts.append(features.take(rows).pruned())
        return (
            merge_features(parts, {"words": self.min_documents})
            if parts
            else FeatureSet(sorted(ids))
        )


@dataclass(frozen=True)
class ZoneLookup:
    """Zones are not kept as text, so the few documents that serve as examples are parsed again."""

    text_files: Sequence[Path]
    listings: Sequence[Path]
    root: Path
    parsing: Parsing

    def texts(self, ids: Sequence[str]) -> dict[str, dict[str, list[str]]]:
        found, wanted = {}, pa.array(ids, pa.string())
        for shard, listing in zip(map(read_text, self.text_files), self.listings, strict=False):
            rows = np.flatnonzero(pc.is_in(shard.readings.field("id"), wanted))
            for entry in read_listing(listing).take(rows) if len(rows) else ():
                contents = shard.contents.at(shard.ids.index(entry.id).as_py())
                document = as_document(fetch(entry, self.root), self.parsing, contents)
                found[entry.id] = zone_texts_by_prefix(document)
        return found
