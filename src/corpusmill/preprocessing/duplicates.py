"""Finds the documents that are copies or near copies of each other."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from corpusmill.arrays import IntArray
from corpusmill.features.fingerprints import PERMUTATIONS, Fingerprints

# The share of their three-word runs that two near copies have in common.
SIMILARITY = 0.9
_BANDS = 16

Pairs = tuple[IntArray, IntArray]


def find_copies(fingerprints: Fingerprints) -> IntArray:
    """For each document, the first of the documents that it is a copy of; itself if none."""
    with_text = np.flatnonzero(fingerprints.exact)
    exact = pair_equals(with_text, fingerprints.exact[with_text])
    return first_connected(len(fingerprints.exact), [exact, *_near_pairs(fingerprints.sketches)])


def pair_equals(rows: IntArray, keys: IntArray) -> Pairs:
    """Pair each row with the first that has the same key."""
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return rows, rows[first[place]]


def first_connected(size: int, pairs: Iterable[Pairs]) -> IntArray:
    """For each row, the first row that a chain of pairs joins it to."""
    from scipy.sparse.csgraph import connected_components  # slow to load

    left, right = (np.concatenate(side) for side in zip(*pairs, strict=True))
    graph = sparse.coo_array((np.ones(len(left)), (left, right)), shape=(size, size))
    return pair_equals(np.arange(size), connected_components(graph, directed=False)[1])[1]


def _near_pairs(sketches: IntArray) -> Iterator[Pairs]:
    """Compare each document with just one that agrees on a whole band, which takes linear time."""
    rows = np.flatnonzero(sketches.any(axis=1))
    mixers = np.random.default_rng(0).integers(2**63, size=PERMUTATIONS // _BANDS, dtype=np.uint64)
    for band in np.split(sketches[rows], _BANDS, axis=1):
        left, right = pair_equals(rows, band.astype(np.uint64) @ mixers)
        left, right = left[left != right], right[left != right]
        near = (sketches[left] == sketches[right]).mean(axis=1) >= SIMILARITY
        yield left[near], right[near]
