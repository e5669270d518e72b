"""Fingerprints of texts, by which copies and near copies find each other."""

import hashlib
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rensa import RMinHash

from corpusmill.arrays import IntArray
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
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, tokens.lower_list)), np.uint64)
    is_shown = tokens.matching(r"[^\p{C}]")[tokens.codes]
    stream = hashes[tokens.codes[is_shown]]
    ends = np.searchsorted(tokens.documents[is_shown], np.arange(tokens.n_documents + 1))
    exact = np.array(
        [_hash(stream[start:end].tobytes()) if end > start else 0 for start, end in pairwise(ends)],
        np.uint64,
    )

    words, documents = hashes[tokens.codes[tokens.words]], tokens.documents[tokens.words]
    size = max(len(words) - SHINGLE + 1, 0)
    shingles = np.zeros(size, dtype=np.uint64)
    for offset in range(SHINGLE):
        shingles = shingles * np.uint64(0x9E3779B97F4A7C15) + words[offset : offset + size]
    whole = documents[:size] == documents[SHINGLE - 1 :]
    starts = np.searchsorted(documents[:size][whole], np.arange(tokens.n_documents + 1)).astype(
        np.uint64
    )
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(shingles[whole], starts, PERMUTATIONS, 0)
    sketches = np.array(matrix.to_rows(), dtype=np.uint32).reshape(-1, PERMUTATIONS)
    sketches[starts[1:] == starts[:-1]] = 0
    return Fingerprints(exact, sketches)
