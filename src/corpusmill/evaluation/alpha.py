"""Krippendorff's alpha, from labels that are points: see `TargetType.coordinates`."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.evaluation.bootstrap import RESAMPLES

_PATTERNS_AT_ONCE = 2000
# The pseudo-count of a disagreement, and of an agreement on each side: Jeffreys's prior.
_PRIOR = 0.5


@dataclass(frozen=True)
class Units:
    """What alpha needs to know of each document that has several labels."""

    # Of shape (documents, 4, dimensions): the number of labels, their sum, the sum of their
    # squares, and the squared distances of all ordered pairs over the number less one.
    sums: FloatArray

    @classmethod
    def among(cls, points: FloatArray, units: IntArray) -> "Units":
        """`units` numbers each point's document from 0, and each has at least two."""
        sizes, sums, squares = totals_by_unit(points, units)
        distances = 2 * (sizes * squares - sums**2) / (sizes - 1)
        return cls(np.stack([sizes, sums, squares, distances], axis=1))

    @classmethod
    def against(cls, own: FloatArray, means: FloatArray, mean_squares: FloatArray) -> "Units":
        """Each document is a pair: one coder's label, and that of any of the others."""
        distances = 2 * (own**2 - 2 * own * means + mean_squares)
        return cls(np.stack([2 + 0 * own, own + means, own**2 + mean_squares, distances], axis=1))

    def alpha(self) -> float:
        """NaN if no two labels could disagree."""
        return float(_alphas(self.sums.sum(axis=0), is_pooled=True)[0])

    def with_intervals(self, seed: int, *, is_pooled: bool) -> FloatArray:
        """Alpha and its 95% interval, of shape (dimensions, 3), or (1, 3) if they are pooled.

        It spans a Bayesian bootstrap over documents and the same with pseudo-counts, since
        resampling cannot find a disagreement that the sample happened to miss.
        """
        chance, totals = np.random.default_rng(seed), self.sums.sum(axis=0)
        patterns, counts = np.unique(self.sums.round(9), axis=0, return_counts=True)
        drawn = np.zeros((RESAMPLES, *totals.shape))
        for start in range(0, len(counts), _PATTERNS_AT_ONCE):
            own = slice(start, start + _PATTERNS_AT_ONCE)
            weights = chance.gamma(counts[own], size=(RESAMPLES, len(counts[own])))
            drawn += np.tensordot(weights, patterns[own], 1)
        pseudo = self._pseudo_units()
        prior = _PRIOR * (min(1, 2 / totals.shape[1]) if is_pooled else 1)
        added = chance.gamma(prior, size=(RESAMPLES, len(pseudo), 1, totals.shape[1]))
        draws = np.array([drawn, drawn + (added * pseudo).sum(axis=1)])
        alphas = _alphas(totals, is_pooled=is_pooled)
        ends = np.quantile(np.nan_to_num(_alphas(draws, is_pooled=is_pooled)), [0.025, 0.975], 1)
        low, high = np.minimum(ends[0].min(0), alphas), np.maximum(ends[1].max(0), alphas)
        return np.column_stack(
            [alphas, np.maximum(low, np.minimum(alphas, -1)), np.minimum(high, 1)]
        )

    def _pseudo_units(self) -> FloatArray:
        """Two coders who say no and no, no and yes, and yes and yes; or low and high."""
        sizes, sums, squares, _ = self.sums.sum(axis=0)
        means = sums / sizes
        spreads = np.sqrt(np.maximum(squares / sizes - means**2, 0))
        is_binary = np.isclose(sums, squares) & (spreads > 0)
        low, high = np.where(is_binary, 0, means - spreads), np.where(is_binary, 1, means + spreads)
        return Units.among(np.array([low, low, low, high, high, high]), np.arange(6) // 2).sums


def totals_by_unit(points: FloatArray, units: IntArray) -> tuple[FloatArray, ...]:
    """For each unit and dimension: the number of points, their sum and their sum of squares."""
    members = sparse.csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    return tuple(members @ points**power for power in range(3))


def _alphas(totals: FloatArray, *, is_pooled: bool) -> FloatArray:
    sizes, sums, squares, observed = np.moveaxis(totals, -2, 0)
    spread = sizes * squares - sums**2
    expected = 2 * np.where(spread > 1e-12 * sizes * squares, spread, 0) / np.maximum(sizes - 1, 1)
    if is_pooled:
        observed, expected = (each.sum(axis=-1, keepdims=True) for each in (observed, expected))
    return 1 - divide(observed, expected, np.nan)
