"""Fingerprints of texts, by which copies and near copies find each other."""

import hashlib
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rensa import RMinHash

from corpusmill.arrays import IntArray, owners
from corpusmill.features.tokens import Tokens

SHINGLE = 3
PERMUTATIONS = 128


@dataclass(frozen=True)
class Fingerprints:
    # A hash of the text without its letter case and spacing; 0 where there is no text.
    exact: IntArray
    # MinHash of the runs of three words; all 0 where there are fewer words than that.
    sketches: IntArray

    def take(self, rows: IntArray) -> "Fingerprints":
        return Fingerprints(self.exact[rows], self.sketches[rows])


def stable_hash(text: str) -> int:
    return _hash(text.encode())


def _hash(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


def fingerprint(tokens: Tokens) -> Fingerprints:
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, tokens.lower)), np.uint64)
    shown = np.flatnonzero(tokens.matching(r"[^\p{C}]").take(tokens.codes))
    stream, ends = hashes[tokens.codes[shown]], shown.searchsorted(tokens.documents)
    exact = np.array(
        [_hash(stream[start:end].tobytes()) if end > start else 0 for start, end in pairwise(ends)],
        np.uint64,
    )

    words = hashes[tokens.codes[tokens.words]]
    documents = owners(tokens.words.searchsorted(tokens.documents))
    size = max(len(words) - SHINGLE + 1, 0)
    shingles = np.zeros(size, dtype=np.uint64)
    for offset in range(SHINGLE):
        shingles = shingles * np.uint64(0x9E3779B97F4A7C15) + words[offset : offset + size]
    whole = documents[:size] == documents[SHINGLE - 1 :]
    starts = documents[:size][whole].searchsorted(np.arange(len(ends))).astype(np.uint64)
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(shingles[whole], starts, PERMUTATIONS, 0)
    sketches = np.array(matrix.to_rows(), dtype=np.uint32).reshape(-1, PERMUTATIONS)
    sketches[starts[1:] == starts[:-1]] = 0
    return Fingerprints(exact, sketches)
