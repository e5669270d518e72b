"""Cuts texts into words and punctuation, in any script, once for all blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from corpusmill.arrays import BoolArray, Column, IntArray

_END_OF_PART, _END_OF_DOCUMENT = "\x1f", "\x1e"
_SAME_AS = {
    **dict.fromkeys("’‘ʼ´`", "'"),
    **dict.fromkeys("\u00ad\ufeff\u200e\u200f", ""),  # marks that take no room
    **dict.fromkeys((_END_OF_PART, _END_OF_DOCUMENT, "\u202f"), " "),
}
_ODD = re.compile(f"[{''.join(_SAME_AS)}]")


def plain(text: str) -> str:
    """With one kind of apostrophe, and without invisible marks."""
    return _ODD.sub(lambda found: _SAME_AS[found[0]], text)


def segments(text: str) -> Iterator[str]:
    """Words, punctuation marks and runs of white space, by Unicode's rules for word breaks."""
    return iter(WordBreaker(plain(text), ""))


@dataclass(frozen=True)
class Tokens:
    """The segments of many documents, end to end, as positions in a list of the distinct ones."""

    distinct: Column
    codes: IntArray
    n_documents: int

    def matching(self, pattern: str) -> BoolArray:
        """Which of the distinct segments hold a match."""
        return pc.match_substring_regex(self.distinct, pattern).to_numpy(zero_copy_only=False)

    @cached_property
    def lower(self) -> Column:
        return pa.array([segment.lower() for segment in self.distinct.to_pylist()], pa.string())

    @cached_property
    def is_word(self) -> BoolArray:
        return self.matching(r"[\p{L}\p{N}]")

    @cached_property
    def documents(self) -> IntArray:
        """The document of each segment."""
        return self._ends_before(_END_OF_DOCUMENT)

    @cached_property
    def parts(self) -> IntArray:
        """The file or cell of each segment. They differ from documents where some are combined."""
        return self._ends_before(_END_OF_PART)

    def _ends_before(self, end: str) -> IntArray:
        is_end = self.matching(f"^{end}$")[self.codes]
        return np.cumsum(is_end, dtype=np.int32) - is_end


def tokenise(documents: Sequence[Sequence[str]]) -> Tokens:
    """Cut up documents, each given as the texts of its parts."""

    def runs() -> Iterator[Iterator[str] | tuple[str]]:
        for texts in documents:
            for text in texts:
                yield segments(text)
                yield (_END_OF_PART,)
            yield (_END_OF_DOCUMENT,)

    stream = chain.from_iterable(runs())
    chunks = []
    while chunk := list(islice(stream, 500_000)):  # Python's strings are ten times Arrow's size
        chunks.append(pa.array(chunk, pa.string()))
    distinct, codes = encode(pa.chunked_array(chunks, pa.string()))
    return Tokens(distinct, codes, len(documents))


def encode(values: Column) -> tuple[Column, IntArray]:
    """The distinct values, in order of first appearance, and each value's position among them."""
    encoded = values.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()
