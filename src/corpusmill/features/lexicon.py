"""Finds a list's words, stems and phrases in many documents at once."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpusmill.arrays import IntArray, owners
from corpusmill.features.tokens import Tokens, segments

STEM = "*"
MISPLACED_STAR = re.compile(r"(?<!\S)\*[^\W\d_]{2}|[^\W\d_]\*[^\W\d_]{2}")


class Hits(NamedTuple):
    """For each hit: its entry, its place in the stream of tokens, and its length there."""

    entries: IntArray
    starts: IntArray
    lengths: IntArray


def pieces_of(entry: str) -> list[str]:
    """An entry's words and marks in lower case. A stem keeps its star."""
    pieces: list[str] = []
    for word in entry.split():
        is_stem = word.endswith(STEM) and word[-2:-1].isalpha()
        own = "".join(f"{each} " for each in segments(word[: len(word) - is_stem])).lower().split()
        pieces += [*own[:-1], own[-1] + STEM] if is_stem and own else own
    return pieces


def is_stem(piece: str) -> bool:
    return len(piece) > 1 and piece.endswith(STEM)


class TokenIndex:
    """A stream's tokens by their rank in the alphabet, in which a stem's words lie together."""

    def __init__(self, tokens: Tokens) -> None:
        self.names = sorted(set(tokens.lower))
        rank = {name: place for place, name in enumerate(self.names)}
        ranks = np.array([rank[name] for name in tokens.lower], dtype=np.int32).take(tokens.codes)
        shown = np.flatnonzero(tokens.matching(r"\S").take(tokens.codes))
        self.ranks = ranks[shown]
        self.paragraphs = owners(shown.searchsorted(tokens.paragraphs))
        self.documents = owners(shown.searchsorted(tokens.documents))
        self._order: IntArray | None = None

    def find(self, entries: Sequence[Sequence[str]]) -> Hits:
        """Each word is in one hit at most: of the longest phrase, or else the closest entry."""
        by_closeness = sorted(range(len(entries)), key=lambda each: _closeness(entries[each]))
        of_rank = np.full(len(self.names), -1, dtype=np.int32)
        found = []
        for standing, entry in enumerate(by_closeness):
            if len(pieces := entries[entry]) == 1:
                of_rank[slice(*self._ranks_of(pieces[0]))] = entry
            elif pieces:
                found += [(start, -standing, entry) for start in self._starts(pieces).tolist()]
        single, phrases, end = of_rank.take(self.ranks), [], 0
        for start, _, entry in sorted(found):
            if start >= end:
                end = start + len(entries[entry])
                single[start:end] = -1
                phrases.append((entry, start, end - start))
        starts = np.flatnonzero(single >= 0)
        words = np.array([single[starts], starts, np.ones(len(starts))], dtype=int)
        return Hits(*np.hstack([words, np.array(phrases, dtype=int).reshape(-1, 3).T]))

    def spell(self, start: int, length: int) -> str:
        return " ".join(self.names[rank] for rank in self.ranks[start : start + length])

    def _ranks_of(self, piece: str) -> tuple[int, int]:
        first, after = (
            (piece[:-1], f"{piece[:-1]}\U0010ffff") if is_stem(piece) else (piece, f"{piece}\0")
        )
        return bisect_left(self.names, first), bisect_left(self.names, after)

    def _starts(self, pieces: Sequence[str]) -> IntArray:
        if self._order is None:
            self._order = np.argsort(self.ranks, kind="stable")
            self._firsts = self.ranks[self._order].searchsorted(np.arange(len(self.names) + 1))
        spans = [self._ranks_of(piece) for piece in pieces]
        places = [self._order[self._firsts[low] : self._firsts[high]] for low, high in spans]
        rarest = min(range(len(pieces)), key=lambda step: len(places[step]))
        starts = places[rarest] - rarest
        starts = starts[(starts >= 0) & (starts + len(pieces) <= len(self.ranks))]
        for step, (low, high) in enumerate(spans):
            starts = starts[(low <= self.ranks[starts + step]) & (self.ranks[starts + step] < high)]
        return starts[self.paragraphs[starts] == self.paragraphs[starts + len(pieces) - 1]]


def _closeness(pieces: Sequence[str]) -> tuple[int, int, int]:
    return len(pieces), -sum(map(is_stem, pieces)), sum(map(len, pieces))
