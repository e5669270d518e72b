"""Which of many features go with a label by more than chance would allow."""

from collections.abc import Sequence

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray

FALSE_DISCOVERY_RATE = 0.05


def enrichment_p(both: FloatArray, documents: FloatArray, members: int, size: int) -> FloatArray:
    """Fisher's exact test, one-sided, for each feature.

    Of `size` documents, `documents` have the feature, `members` the class, and `both` have both.
    An approximation would pass rare terms by the dozen.
    """
    from scipy.special import gammaln

    p, above = np.ones(len(both)), np.flatnonzero(both * size > documents * members)
    pairs, places = np.unique(
        (both * (size + 1) + documents)[above].astype(int), return_inverse=True
    )
    hits, drawn = np.divmod(pairs, size + 1)
    log_factorial = gammaln(np.arange(size + 1) + 1)

    def log_ways(some: FloatArray, of: FloatArray | int) -> FloatArray:
        return log_factorial[of] - log_factorial[some] - log_factorial[of - some]

    term = np.exp(
        log_ways(hits, members) + log_ways(drawn - hits, size - members) - log_ways(drawn, size)
    )
    tail = term.copy()
    while (term > 1e-12 * tail).any():  # each term of the tail follows from the one before
        term = (
            term
            * (members - hits)
            * (drawn - hits)
            / (hits + 1)
            / (size - members - drawn + hits + 1)
        )
        tail, hits = tail + term, hits + 1
    p[above] = tail[places]
    return p


def discoveries(p_values: Sequence[FloatArray]) -> list[BoolArray]:
    """Which pass, by Benjamini and Hochberg's procedure over all of them together."""
    count = sum(map(len, p_values))
    small = np.sort(np.concatenate([[], *(own[own <= FALSE_DISCOVERY_RATE] for own in p_values)]))
    passing = small[small <= FALSE_DISCOVERY_RATE * np.arange(1, len(small) + 1) / max(count, 1)]
    return [own <= passing.max(initial=-1) for own in p_values]
