"""Each class's share, or a number's mean, in each group of the corpus."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, IntArray, Sparse, divide
from corpusmill.sampling.sample import Sample

_Z = 1.959963984540054
# With fewer sampled documents in a group, nothing is known of how a number varies there.
_FEWEST_FOR_A_MEAN = 5


@dataclass(frozen=True)
class Means:
    """Each is of shape (groups, classes or 1). The ends are NaN where no interval can be given."""

    estimates: FloatArray
    lows: FloatArray
    highs: FloatArray


def prediction_weight(sample: Sample, outcomes: FloatArray, expected: FloatArray) -> float:
    """The weight that leaves the least variance. Both are centred, and of the sampled rows."""
    weighted = expected * sample.variance_factors[:, None]
    spread = (weighted * expected).sum()
    is_flat = spread <= 1e-12 * (sample.variance_factors @ sample.expected[sample.rows] ** 2).sum()
    return 0.0 if is_flat else float(np.clip((weighted * outcomes).sum() / spread, 0, 2))


def estimate_means(sample: Sample, groups: IntArray) -> Means:
    """`groups` numbers each document's group from 0, with none left out."""
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    sizes = members.sum(axis=1)[:, None]
    counted, unlabelled = members @ sample.outcomes, (members @ ~sample.is_labelled)[:, None]
    if len(sample.rows):
        corrected = _Correction(sample, members, groups)
        totals = corrected.totals
    else:
        totals = counted + members @ (sample.expected * ~sample.is_labelled[:, None])
    if sample.target.type.has_classes:
        # No class can have fewer documents than are labelled with it.
        rest = np.maximum(totals - counted, 0)
        if sample.target.type.is_exclusive:
            rest = unlabelled * divide(rest, rest.sum(axis=1, keepdims=True))
        totals = counted + np.minimum(rest, unlabelled)
    estimates = np.where(unlabelled > 0, totals, counted) / sizes
    below, above = corrected.margins(estimates) if len(sample.rows) else (np.nan, np.nan)
    lows, highs = estimates - below, estimates + above
    if sample.target.type.has_classes:
        # Documents are whole, so an end within one of the labelled count moves outward.
        lows = np.where(lows < (counted + 1) / sizes, counted / sizes, lows)
        highs = np.minimum(np.maximum(highs, (counted + 1) / sizes), (counted + unlabelled) / sizes)
    return Means(estimates, *(np.where(unlabelled > 0, end, estimates) for end in (lows, highs)))


class _Correction:
    """The predictions' totals in each group, plus the errors that its sampled documents show."""

    def __init__(self, sample: Sample, members: Sparse, groups: IntArray) -> None:
        rows, weights = sample.rows, sample.weights[sample.rows]
        self._sample, self._sampled, self._groups = sample, members[:, rows], groups[rows]
        reach, sizes = (self._sampled @ weights)[:, None], members.sum(axis=1)[:, None]

        def centred(values: FloatArray) -> FloatArray:
            return values - divide(self._sampled @ (values * weights[:, None]), reach)[self._groups]

        expected = centred(sample.expected[rows])
        weight = prediction_weight(sample, centred(sample.outcomes[rows]), expected)
        errors = sample.outcomes[rows] - weight * sample.expected[rows]
        mean_errors = np.where(
            reach > 0,
            divide(self._sampled @ (errors * weights[:, None]), reach),
            weights @ errors / weights.sum(),
        )
        rest = sizes - (members @ sample.known)[:, None]
        predicted, known = weight * (members @ sample.expected), np.flatnonzero(sample.known)
        own_errors = sample.outcomes[known] - weight * sample.expected[known]
        self.totals = (
            predicted
            + members[:, known] @ (sample.known[known, None] * own_errors)
            + rest * mean_errors
        )
        # The weight was fitted to these rows, and so makes the errors of extreme ones look small.
        pulls = sample.variance_factors * (expected**2).sum(axis=1) * bool(weight)
        leverages = np.minimum(divide(pulls, pulls.sum()), 0.5)[:, None]
        self._residuals = centred(errors) / (1 - leverages)
        self._scales = divide(rest / sizes, reach) ** 2
        self._explained = (
            weight**2 * (members @ sample.expected**2) / sizes - (predicted / sizes) ** 2
        )

    def margins(self, estimates: FloatArray) -> tuple[FloatArray, FloatArray]:
        """How far the interval reaches below and above each estimate."""
        sample, sampled = self._sample, self._sampled
        columns = (sampled.T * residuals[:, None] for residuals in self._residuals.T)
        variances = self._scales * np.column_stack(
            [sample.variance(each.tocsr()) for each in columns]
        )
        # The size of a simple random sample from an endless corpus that would tell as much.
        sizes = divide(1, self._scales * (sampled @ sample.variance_factors)[:, None], np.nan)
        margins = self._of_shares if sample.target.type.has_classes else self._of_means
        return margins(estimates, variances, sizes)

    def _of_shares(
        self, shares: FloatArray, variances: FloatArray, sizes: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Wilson's interval, widened for errors that the sample missed.

        It holds each share that is within z standard errors, taken as they would be if documents
        changed class at random until that share was reached. With no model, it is Wilson's own.
        """
        surplus, step = self._explained - variances * sizes, _Z**2 / sizes

        def margin(room: FloatArray) -> FloatArray:
            growth = step * np.clip(room + divide(surplus, room), 2 * room - 1, 1)
            return (growth + np.sqrt(growth**2 + 4 * (1 + step) * _Z**2 * variances)) / (
                2 + 2 * step
            )

        return margin(shares), margin(1 - shares)

    def _of_means(
        self, _: FloatArray, variances: FloatArray, sizes: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """A t interval, longer on the side to which the errors are skewed."""
        from scipy.special import stdtrit

        sampled, residuals = self._sampled, self._residuals
        weights = self._sample.weights[self._sample.rows, None]
        reach = sampled @ weights
        counts = divide(reach**2, sampled @ weights**2)
        # One more document, with the sample's variance, keeps a small group from seeming sure.
        usual = np.average(residuals**2, 0, weights[:, 0])
        variances = variances * self._shortfall() + divide(usual, sizes * counts)
        spreads = divide(sampled @ (weights * residuals**2), reach)
        skews = divide(divide(sampled @ (weights * residuals**3), reach), spreads**1.5)
        usual_skew = divide(np.average(residuals**3, 0, weights[:, 0]), usual**1.5)
        is_enough = (sampled.sum(axis=1)[:, None] >= _FEWEST_FOR_A_MEAN) & (usual > 0)
        t = np.where(is_enough, stdtrit(np.maximum(counts - 2, 1), 0.975), np.nan)

        def margin(sign: int) -> FloatArray:
            skew = np.maximum(np.maximum(sign * skews, sign * usual_skew), 0)
            growth = t * skew / np.sqrt(sizes)
            return t * np.sqrt(variances) * (growth + np.sqrt(growth**2 + 4)) / 2

        return margin(-1), margin(1)

    def _shortfall(self) -> float:
        """Errors grow with the prediction, so a sample without the largest understates them."""
        from scipy.optimize import nnls

        sample = self._sample
        rows, weights = sample.rows, sample.weights[sample.rows]
        sizes = (sample.expected[:, 0] - np.median(sample.expected)) ** 2
        terms = np.column_stack([np.ones(len(sizes)), sizes])
        fitted = terms @ nnls(terms[rows], self._residuals[:, 0] ** 2)[0]
        return max(1.0, float(divide(fitted.mean(), np.average(fitted[rows], weights=weights))))


def labels_to_halve(n_sampled: int, n_documents: int) -> int:
    """How many more random labels would halve an interval, if the model got no better."""
    return round(1 / (0.25 / n_sampled + 0.75 / n_documents)) - n_sampled
