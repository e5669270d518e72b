"""Cuts texts into words and punctuation, in any script, once for all blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from corpusmill.arrays import BoolArray, Column, IntArray

END_OF_PARAGRAPH, END_OF_PART, END_OF_DOCUMENT = "\x01", "\x02", "\x03"
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_SAME_AS = {
    **dict.fromkeys("’‘ʼ´`", "'"),
    **dict.fromkeys("\u00ad\ufeff\u200e\u200f", ""),  # marks that take no room
    **dict.fromkeys((END_OF_PARAGRAPH, END_OF_PART, END_OF_DOCUMENT, "\u202f"), " "),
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
    """The words and marks of many documents, end to end, as positions among the distinct ones."""

    distinct: Column
    codes: IntArray
    n_documents: int

    def matching(self, pattern: str) -> BoolArray:
        """Which of the distinct segments hold a match."""
        return pc.match_substring_regex(self.distinct, pattern).to_numpy(zero_copy_only=False)

    @cached_property
    def lower_list(self) -> list[str]:
        return list(map(str.lower, self.distinct.to_pylist()))

    @cached_property
    def lower(self) -> Column:
        return pa.array(self.lower_list, pa.string())

    @cached_property
    def is_word(self) -> BoolArray:
        return self.matching(r"[\p{L}\p{N}]")

    @cached_property
    def words(self) -> IntArray:
        """The places in the stream that hold a word."""
        return np.flatnonzero(self.is_word[self.codes]).astype(np.int32)

    @cached_property
    def documents(self) -> IntArray:
        """The document of each segment."""
        return self._ends_before(END_OF_DOCUMENT)

    @cached_property
    def parts(self) -> IntArray:
        """The file or cell of each segment. They differ from documents where some are combined."""
        return self._ends_before(END_OF_PART)

    def _ends_before(self, end: str) -> IntArray:
        is_end = self.codes == pc.index(self.distinct, end).as_py()
        return np.cumsum(is_end, dtype=np.int32) - is_end


def tokenise(documents: Sequence[Sequence[str]]) -> Tokens:
    """Cut up documents, each given as the texts of its parts.

    No word spans white space, so Arrow splits there, and ICU sees each distinct piece only once.
    """

    def with_ends(text: str) -> str:
        return _BLANK_LINE.sub(f" {END_OF_PARAGRAPH} ", plain(text)) + f" {END_OF_PART} "

    marked = ["".join(map(with_ends, texts)) + END_OF_DOCUMENT for texts in documents]
    pieces, piece_codes = encode(
        pc.utf8_split_whitespace(pa.array(marked, pa.large_string())).flatten()
    )
    lines = pa.array(list(WordBreaker("\n".join([*pieces.to_pylist(), ""]), "")), pa.string())
    is_end = pc.equal(lines, "\n").to_numpy(zero_copy_only=False)
    distinct, codes = encode(lines.filter(~is_end))
    offsets = np.append(0, np.flatnonzero(is_end) - np.arange(len(pieces))).astype(np.int32)
    stream = pa.ListArray.from_arrays(offsets, codes).take(piece_codes).flatten()
    return Tokens(distinct, stream.to_numpy(), len(documents))


def encode(values: Column) -> tuple[Column, IntArray]:
    """The distinct values, in order of first appearance, and each value's position among them."""
    encoded = values.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()
