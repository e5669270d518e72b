"""What is kept of a shard's documents, so that no later step opens one for its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from corpusmill.arrays import BoolArray, Column, IntArray, offsets
from corpusmill.corpus.document import Content
from corpusmill.corpus.links import PageLinks
from corpusmill.features.fingerprints import Fingerprints


@dataclass(frozen=True)
class StoredContents:
    # For each file or cell, its list of paragraphs, and whether that is one plain text.
    paragraphs: Column
    is_plain: BoolArray
    # Where each document's parts start, and then where the last ends.
    starts: IntArray

    @classmethod
    def of(cls, documents: Sequence[Sequence[Content]]) -> "StoredContents":
        parts = list(chain.from_iterable(documents))
        lists = [[part] if isinstance(part, str) else part for part in parts]
        is_plain = np.array([isinstance(part, str) for part in parts], dtype=bool)
        starts = offsets(list(map(len, documents)))
        return cls(pa.array(lists, pa.list_(pa.string())), is_plain, starts)

    def all(self) -> list[list[Content]]:
        parts = self._parts(0, len(self.is_plain))
        return [parts[start:end] for start, end in pairwise(self.starts)]

    def at(self, row: int) -> list[Content]:
        return self._parts(*self.starts[row : row + 2])

    def _parts(self, start: int, end: int) -> list[Content]:
        pairs = zip(self.paragraphs[start:end].to_pylist(), self.is_plain[start:end], strict=True)
        return [part[0] if is_plain else part for part, is_plain in pairs]


@dataclass(frozen=True)
class ShardText:
    # The status of every document. The rest is of the readable ones.
    readings: Column
    ids: Column
    contents: StoredContents
    # Only where they were asked for.
    fingerprints: Fingerprints | None
    links: list[list[PageLinks]]
