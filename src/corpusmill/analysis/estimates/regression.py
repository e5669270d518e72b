"""Least squares of a number, or of each class as 0 or 1, on the study's columns."""

from dataclasses import dataclass, replace

import numpy as np

from corpusmill.analysis.estimates.means import prediction_weight
from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.sampling.sample import Sample


@dataclass(frozen=True)
class Coefficients:
    """Each is of shape (terms, classes or 1), and NaN where it cannot be given."""

    estimates: FloatArray
    lows: FloatArray
    highs: FloatArray
    p: FloatArray


def regress(
    sample: Sample, rows: IntArray, terms: FloatArray, clusters: IntArray | None
) -> Coefficients:
    """`terms`, of full rank, and `clusters` have a row for each of `rows`.

    The errors are robust ones (HC1), or clustered (CR1), and take in the sampling of the labels.
    """
    from scipy.special import stdtr, stdtrit

    if sample.is_labelled[rows].all():
        sample = replace(sample, weights=sample.is_labelled.astype(float), known=0 * sample.known)
        sample = replace(sample, is_by_class=False)
    # In an orthonormal basis, the regression on all documents is a product.
    basis, triangle = np.linalg.qr(terms)
    to_terms = np.linalg.inv(triangle)
    fit = _Fit(sample, rows, basis, to_terms)
    if not len(fit.sampled):
        outcomes = np.where(sample.is_labelled[:, None], sample.outcomes, sample.expected)
        estimates = to_terms @ basis.T @ outcomes[rows]
        return Coefficients(estimates, *[np.full_like(estimates, np.nan)] * 3)
    columns = [fit.of_outcome(place, clusters) for place in range(sample.expected.shape[1])]
    estimates, errors, freedoms = np.stack(columns, axis=2)
    errors[~fit.is_estimable] = np.nan
    margins = stdtrit(freedoms, 0.975) * errors
    p = 2 * stdtr(freedoms, -np.abs(divide(estimates, errors, np.nan)))
    return Coefficients(estimates, estimates - margins, estimates + margins, p)


class _Fit:
    """What the regressions of all outcomes share."""

    def __init__(
        self, sample: Sample, rows: IntArray, basis: FloatArray, to_terms: FloatArray
    ) -> None:
        self._sample, self._rows, self._basis, self._to_terms = sample, rows, basis, to_terms
        weights = (sample.weights + sample.known)[rows]
        # Places among `rows`: of the labels that count, and among those, of the sampled ones.
        self._counted = np.flatnonzero(weights)
        self.sampled = np.flatnonzero(sample.weights[rows[self._counted]])
        self._in_sample = np.searchsorted(sample.rows, rows[self._counted[self.sampled]])
        self._weights, own = weights[self._counted], basis[self._counted]
        gram = (own.T * self._weights) @ own
        self._solver = own @ np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
        self._leverages = np.minimum((self._solver * own).sum(axis=1) * self._weights, 1)
        # A term is estimable if the sampled rows alone pin it down.
        drawn = own[self.sampled].T @ own[self.sampled]
        pinned = to_terms @ np.linalg.pinv(drawn, rcond=1e-10, hermitian=True) @ drawn
        lost = np.linalg.norm(pinned - to_terms, axis=1) / np.linalg.norm(to_terms, axis=1)
        self.is_estimable = lost < 1e-6
        left = [
            self._at_sample(self._residuals(each)) for each in (sample.outcomes, sample.expected)
        ]
        self._weight = prediction_weight(sample, *left)

    def of_outcome(self, place: int, clusters: IntArray | None) -> FloatArray:
        """The estimates, their standard errors and their degrees of freedom, as three rows."""
        sample, basis, weights = self._sample, self._basis, self._weights
        predicted = self._weight * sample.expected[:, place]
        errors = (sample.outcomes[:, place] - predicted)[:, None]
        on_all = basis.T @ predicted[self._rows]
        correction = self._solver.T @ (weights * errors[self._rows[self._counted], 0])
        residuals, pulls = self._residuals(errors), self._solver @ self._to_terms.T
        influences = (basis * (predicted[self._rows] - basis @ on_all)[:, None]) @ self._to_terms.T
        influences[self._counted] += pulls * residuals * weights[:, None]
        sandwich, freedom = _sandwich(influences, clusters)

        # Few labels understate their part of the variance, so that part is estimated again: with
        # leverages (HC2), and with half an error more for each term than the sample shows.
        unsure = np.maximum(1 - 1 / weights, 0)[:, None]
        leverages = self._leverages[:, None] * unsure
        unseen = 0.5 * (
            1 if sample.target.type.has_classes else np.average(residuals**2, 0, weights)
        )
        plain = sample.variance_factors @ self._at_sample(pulls * residuals) ** 2
        inflated = self._at_sample(pulls * residuals / np.sqrt(1 - leverages))
        padding = self._at_sample(pulls**2 * leverages * unseen)
        of_labels = sample.variance(inflated) + sample.variance_factors @ padding
        variances = np.maximum(sandwich - plain, 0) + of_labels
        # Satterthwaite's degrees of freedom: few, if a few labels make most of the variance.
        parts = sample.variance_factors[:, None] * (inflated**2 + padding)
        freedoms = divide(2 * variances**2, (parts**2).sum(axis=0), np.inf)
        estimates = self._to_terms @ (on_all + correction)
        return np.array([estimates, np.sqrt(variances), np.minimum(freedoms, freedom)])

    def _residuals(self, values: FloatArray) -> FloatArray:
        """Of the labels that count, from their weighted regression."""
        own = values[self._rows[self._counted]]
        return own - self._basis[self._counted] @ (self._solver.T @ (own * self._weights[:, None]))

    def _at_sample(self, values: FloatArray) -> FloatArray:
        """From the labels that count to all sampled rows, with 0 for any outside the regression."""
        spread = np.zeros((len(self._sample.rows), values.shape[1]))
        spread[self._in_sample] = values[self.sampled]
        return spread


def _sandwich(influences: FloatArray, clusters: IntArray | None) -> tuple[FloatArray, float]:
    size, width = influences.shape
    if clusters is None:
        return (influences**2).sum(axis=0) * size / (size - width), size - width
    sums = np.column_stack([np.bincount(clusters, column) for column in influences.T])
    count = len(np.unique(clusters))
    return (sums**2).sum(axis=0) * count / (count - 1) * (size - 1) / (size - width), count - 1
