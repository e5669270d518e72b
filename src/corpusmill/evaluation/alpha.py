"""Krippendorff's alpha, from labels that are points: see `TargetType.coordinates`."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.evaluation.bootstrap import RESAMPLES

_PATTERNS_AT_ONCE = 2000
_ENDS = [0.025, 0.975]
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

        It spans a t interval from the jackknife over documents, which corrects alpha's bias, and a
        Bayesian bootstrap with pseudo-counts, since no resampling can find a disagreement that
        the sample happened to miss.
        """
        patterns, counts = np.unique(self.sums.round(9), axis=0, return_counts=True)
        alphas = _alphas(self.sums.sum(axis=0), is_pooled=is_pooled)
        ends = [
            alphas,
            *_jackknife_ends(patterns, counts, is_pooled=is_pooled),
            *self._bootstrap_ends(patterns, counts, seed, is_pooled=is_pooled),
        ]
        low, high = np.clip([np.min(ends, axis=0), np.max(ends, axis=0)], np.minimum(alphas, -1), 1)
        return np.column_stack([alphas, low, high])

    def _bootstrap_ends(
        self, patterns: FloatArray, counts: IntArray, seed: int, *, is_pooled: bool
    ) -> FloatArray:
        chance, width = np.random.default_rng(seed), patterns.shape[2]
        prior = _PRIOR * (min(1, 2 / width) if is_pooled else 1)
        pseudo = self._pseudo_units()
        drawn = (chance.gamma(prior, size=(RESAMPLES, len(pseudo), 1, width)) * pseudo).sum(axis=1)
        for start in range(0, len(counts), _PATTERNS_AT_ONCE):
            own = slice(start, start + _PATTERNS_AT_ONCE)
            weights = chance.gamma(counts[own], size=(RESAMPLES, len(counts[own])))
            drawn += np.tensordot(weights, patterns[own], 1)
        return np.quantile(np.nan_to_num(_alphas(drawn, is_pooled=is_pooled)), _ENDS, axis=0)

    def _pseudo_units(self) -> FloatArray:
        """Two coders who say no and no, no and yes, and yes and yes; or low and high."""
        sizes, sums, squares, _ = self.sums.sum(axis=0)
        means = sums / sizes
        spreads = np.sqrt(np.maximum(squares / sizes - means**2, 0))
        is_binary = np.isclose(sums, squares) & (spreads > 0)
        low, high = np.where(is_binary, 0, means - spreads), np.where(is_binary, 1, means + spreads)
        return Units.among(np.array([low, low, low, high, high, high]), np.arange(6) // 2).sums


def _jackknife_ends(patterns: FloatArray, counts: IntArray, *, is_pooled: bool) -> FloatArray:
    from scipy.special import stdtrit

    totals, size = np.tensordot(counts, patterns, 1), counts.sum()
    whole = _alphas(totals, is_pooled=is_pooled)
    # Where a class stands on one document, alpha without it is undefined, and counts as chance.
    shifts = np.nan_to_num(_alphas(totals - patterns, is_pooled=is_pooled)) - whole
    mean = counts @ shifts / size
    error = np.sqrt((size - 1) / size * counts @ (shifts - mean) ** 2)
    return whole - (size - 1) * mean + np.outer(stdtrit(max(size - 1, 1), _ENDS), error)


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
