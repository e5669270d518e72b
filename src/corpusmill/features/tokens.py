"""Cuts texts into words and punctuation, in any script, once for all blocks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from corpusmill.arrays import BoolArray, Column, IntArray, offsets
from corpusmill.corpus.document import INVISIBLE, Paragraphs

# The last stretches an Arabic word.
UNSEEN, LIGATURES = f"{INVISIBLE}\u0640", "ﬀﬁﬂﬃﬄﬅﬆſ"
_SAME_AS = {
    **dict.fromkeys("’‘ʼ´`", "'"),
    **dict.fromkeys(UNSEEN, ""),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in LIGATURES},
    "\u202f": " ",
}
_ODD = re.compile(f"[{''.join(_SAME_AS)}]")
# Underscores for italics, and joiners, at either end of a word.
_AT_THE_EDGE = re.compile(
    r"(?=[_\u200c\u200d])"
    r"(?:(?<![\w\u200c\u200d\u0900-\u0dff])[_\u200c\u200d]++(?=[^\W_])"
    r"|(?<=[^\W_])[_\u200c\u200d]++(?![\w\u0900-\u0dff]))"
)
# The short words of French, Italian and Catalan that lean on the next, as in l'histoire.
_ELIDED = re.compile(
    r"\b([cdjlmnst]|\w*qu|un|(?:d[ae]|ne|su|co|que|a)ll|quest|anch)'(?=[aeiouhyà-æè-ïò-öù-üœ])",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """The text with one kind of apostrophe, and without ligatures and invisible marks."""
    return _ODD.sub(lambda found: _SAME_AS[found[0]], text)


def for_cutting(text: str) -> str:
    """The text with what Unicode's rules would wrongly take for part of a word set apart."""
    text = _AT_THE_EDGE.sub("", plain(text))
    return _ELIDED.sub(r"\1 ", text) if "'" in text else text


def segments(text: str) -> Iterator[str]:
    """Words, punctuation marks and runs of white space, by Unicode's rules for word breaks."""
    return iter(WordBreaker(for_cutting(text), ""))


@dataclass(frozen=True)
class Tokens:
    """The words and marks of many documents, end to end, as positions among the distinct ones."""

    distinct: Column
    codes: IntArray
    # The place in that stream at which each one starts, and then the stream's length.
    paragraphs: IntArray
    parts: IntArray
    documents: IntArray

    def matching(self, pattern: str, among: BoolArray | None = None) -> BoolArray:
        """Which of the distinct segments hold a match. It is quicker to try only some."""
        if among is None:
            return matching(self.distinct, pattern)
        found = among.copy()
        found[among] = matching(self.distinct.filter(among), pattern)
        return found

    @cached_property
    def lower(self) -> list[str]:
        # Arrow's own function knows no final sigma.
        return list(map(str.lower, self.distinct.to_pylist()))

    @cached_property
    def is_word(self) -> BoolArray:
        return self.matching(r"[\p{L}\p{N}]")

    @cached_property
    def kinds(self) -> tuple[Column, IntArray]:
        """The distinct words in lower case, and which of them each segment is; -1 for a mark."""
        return encode(pa.array(self.lower, pa.string(), mask=~self.is_word))

    @cached_property
    def words(self) -> IntArray:
        """The places in the stream that hold a word."""
        return np.flatnonzero(self.is_word.take(self.codes))


def tokenise(documents: Sequence[Sequence[Paragraphs]]) -> Tokens:
    """Cut up documents, each given as the paragraphs of each of its parts.

    No word spans white space, so Arrow splits there, and ICU sees each distinct piece only once.
    """
    parts = list(chain.from_iterable(documents))
    split = pc.utf8_split_whitespace(pa.array(list(chain.from_iterable(parts)), pa.string()))
    pieces, piece_codes = encode(split.flatten())
    distinct, in_pieces = _cut(pieces)
    stream = in_pieces.take(piece_codes)
    paragraphs = stream.offsets.to_numpy()[split.offsets.to_numpy()]
    part_starts = paragraphs[offsets(list(map(len, parts)))]
    document_starts = part_starts[offsets(list(map(len, documents)))]
    return Tokens(distinct, stream.flatten().to_numpy(), paragraphs, part_starts, document_starts)


def _cut(pieces: Column) -> tuple[Column, Column]:
    """The distinct segments, and for each piece a list of positions among them."""
    # A run of plain letters and digits is one word, and needs no ICU.
    is_whole = pc.ascii_is_alnum(pieces).to_numpy(zero_copy_only=False)
    whole, others = pieces.filter(is_whole), pieces.filter(~is_whole).to_pylist()
    text = for_cutting(unicodedata.normalize("NFC", "\n".join([*others, ""])))
    lines = pa.array(list(WordBreaker(text, "")), pa.string())
    is_end = pc.equal(lines, "\n").to_numpy(zero_copy_only=False)
    distinct, codes = encode(pa.concat_arrays([whole, lines.filter(~is_end)]))
    sizes = np.append(np.ones(len(whole), int), np.diff(np.flatnonzero(is_end), prepend=-1) - 1)
    places = np.where(is_whole, is_whole.cumsum(), len(whole) + (~is_whole).cumsum()) - 1
    return distinct, pa.ListArray.from_arrays(offsets(sizes), codes).take(places)


def matching(texts: Column, pattern: str) -> BoolArray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def encode(values: Column) -> tuple[Column, IntArray]:
    """The distinct values, in order of first appearance, and each value's position among them."""
    encoded = values.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()


def rough_hashes(texts: Column) -> IntArray:
    """From each one's length, and its first and last eight bytes."""
    _, ends, content = texts.buffers()
    bounds = np.frombuffer(ends, np.int32)[texts.offset :][: len(texts) + 1]
    letters = np.append(np.frombuffer(content, np.uint8), np.zeros(8, np.uint8))
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))
    lengths = np.diff(bounds).astype(np.uint64)
    surplus = 64 - 8 * np.minimum(lengths, 8)
    first, last = (
        eights[at] << surplus for at in (bounds[:-1], np.maximum(bounds[1:] - 8, bounds[:-1]))
    )
    for each in (first, last):
        lengths = (lengths ^ each) * np.uint64(0x9E3779B97F4A7C15)
        lengths ^= lengths >> 32
    return (lengths * np.uint64(0x9E3779B97F4A7C15) >> 33).astype(np.intp)
