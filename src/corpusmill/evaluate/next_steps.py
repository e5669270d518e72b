"""Which documents to label next."""

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, Sparse, descending

_CANDIDATES_PER_PICK = 5


def highest_first(values: FloatArray, most: int) -> IntArray:
    """The positions of the highest values above 0. The first wins a tie."""
    values = values.round(12)
    floor = np.partition(values, -most)[-most] if len(values) > most else 0
    among = np.flatnonzero((values >= floor) & (values > 0))
    return among[np.argsort(-values[among], kind="stable")[:most]]


def candidates(uncertainty: FloatArray, wanted: int) -> IntArray:
    return np.sort(descending(uncertainty, 9)[: wanted * _CANDIDATES_PER_PICK])


def unlike_each_other(uncertainty: FloatArray, vectors: Sparse, wanted: int) -> IntArray:
    """Pick the most uncertain, marking down those whose words are like an earlier pick's."""
    likeness = (vectors @ vectors.T).toarray()
    nearest, picks = np.zeros(len(uncertainty)), []
    worth = uncertainty + 1e-6
    for _ in range(min(wanted, len(uncertainty))):
        picks.append(int((worth * (1.001 - nearest)).round(12).argmax()))
        worth[picks[-1]] = -np.inf
        nearest = np.maximum(nearest, np.minimum(likeness[picks[-1]], 1))
    return np.array(picks, dtype=int)
