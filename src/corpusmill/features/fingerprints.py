"""Fingerprints of texts, by which copies and near copies find each other."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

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
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def fingerprint(texts: Sequence[str], tokens: Tokens) -> Fingerprints:
    plain = (" ".join(text.lower().split()) for text in texts)
    exact = np.array([stable_hash(text) if text else 0 for text in plain], dtype=np.uint64)

    is_word = tokens.is_word[tokens.codes]
    hashes = np.array([stable_hash(word) for word in tokens.lower.to_pylist()], dtype=np.uint64)
    words, documents = hashes[tokens.codes[is_word]], tokens.documents[is_word]
    size = max(len(words) - SHINGLE + 1, 0)
    shingles = np.zeros(size, dtype=np.uint64)
    for offset in range(SHINGLE):
        shingles = shingles * np.uint64(0x9E3779B97F4A7C15) + words[offset : offset + size]
    whole = documents[:size] == documents[SHINGLE - 1 :]
    starts = np.searchsorted(documents[:size][whole], np.arange(len(texts) + 1)).astype(np.uint64)
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(shingles[whole], starts, PERMUTATIONS, 0)
    sketches = np.array(matrix.to_rows(), dtype=np.uint32).reshape(-1, PERMUTATIONS)
    sketches[starts[1:] == starts[:-1]] = 0
    return Fingerprints(exact, sketches)
