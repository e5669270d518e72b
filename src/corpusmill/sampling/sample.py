"""The whole corpus, with the labels that stand for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from corpusmill.arrays import BoolArray, FloatArray, IntArray, Sparse, divide, is_known
from corpusmill.targets.origins import Draw
from corpusmill.targets.target import Target

# A label also trains the models that predict the others. That ties the cross-fitted predictions
# together, and can as much as double the variance of the error rates that they show.
CROSS_FITTING = 1.5


@dataclass(frozen=True)
class Sample:
    """Each array has a row for every readable document, in the order of their ids."""

    target: Target
    # NaN where there is no label.
    truth: FloatArray
    # The cross-fitted prediction, of shape (documents, classes or 1).
    expected: FloatArray
    # How many documents a sampled one stands for; 0 for all others.
    weights: FloatArray
    # How far a label that is not in the sample counts for its own document: as far as the draws
    # could not have reached it.
    known: FloatArray
    # Whether it was drawn class by class, so that the weights are themselves estimates.
    is_by_class: bool = False
    # The rows whose coders are tied, and each one's mean outcome over its coders. They count like
    # labels, since leaving them out would understate the classes that coders disagree on.
    tied: IntArray = field(default_factory=lambda: np.zeros(0, dtype=int))
    votes: FloatArray = field(default_factory=lambda: np.zeros((0, 1)))

    @classmethod
    def unweighted(cls, target: Target, truth: FloatArray, expected: FloatArray) -> "Sample":
        return cls(target, truth, expected, np.zeros(len(truth)), np.zeros(len(truth)))

    @cached_property
    def rows(self) -> IntArray:
        return np.flatnonzero(self.weights)

    @cached_property
    def is_labelled(self) -> BoolArray:
        is_labelled = is_known(self.truth)
        is_labelled[self.tied] = True
        return is_labelled

    @cached_property
    def outcomes(self) -> FloatArray:
        outcomes = self.target.type.outcomes(self.truth)
        outcomes[self.tied] = self.votes
        return outcomes

    @cached_property
    def variance_factors(self) -> FloatArray:
        """(1 - π) / π² for each of `rows`, which is 0 for one that was sure to be drawn."""
        weights = self.weights[self.rows]
        return weights * np.maximum(weights - 1, 0)

    @cached_property
    def class_means(self) -> Sparse:
        """Averages `rows` by class, when it multiplies them from the left."""
        members = self.outcomes[self.rows].T
        return sparse.csr_array(divide(members, members.sum(axis=1, keepdims=True)))

    @cached_property
    def unmixing(self) -> FloatArray:
        """Undoes the model's errors: shares = mean of `expected` @ this."""
        return np.linalg.pinv(self.class_means @ self.expected[self.rows], rcond=1e-10)

    def variance(self, influences: FloatArray | Sparse) -> FloatArray:
        """Of the weighted total of each column of `influences`, which has a row for each of `rows`.

        Drawn by class, the weights make the predictions add up to the corpus's. What then varies
        is what the predictions leave unexplained, with the classes as instruments.
        """
        factors = self.variance_factors
        plain = factors @ (influences * influences)
        if not self.is_by_class:
            return plain
        expected = self.expected[self.rows]
        weighted = expected.T * factors
        slopes = (self.unmixing @ self.class_means) @ influences
        explained = slopes * (weighted @ expected @ slopes - 2 * (weighted @ influences))
        return CROSS_FITTING * np.maximum(plain + explained.sum(axis=0), 0)

    def with_draws(self, draws: Sequence[Draw], places: dict[str, int]) -> "Sample":
        """Each draw, with the labels that came before it, gives an estimate of the whole corpus.

        The weights are those of the estimates' mean, in which a draw counts by its effective size.
        """
        weights, known, total = np.zeros(len(self.truth)), np.zeros(len(self.truth)), 0.0
        for draw in draws:
            rows, earlier = (
                self._labelled(draw.weights, places),
                self._labelled(draw.earlier, places),
            )
            if rows:
                own = np.array([draw.weights[id] for id in rows])
                size = own.sum() ** 2 / (own @ own)
                own *= (len(self.truth) - len(earlier)) / own.sum()
                weights[list(rows.values())] += size * own
                known[list(earlier.values())] += size
                total += size
        weights, known = divide(weights, total), divide(known, total)
        is_drawn = weights > 0
        return replace(self, weights=weights + known * is_drawn, known=known * ~is_drawn)

    def by_class(self) -> "Sample":
        """Weigh each class by the share of the rest that would give the rest's predictions."""
        from scipy.optimize import nnls

        rest = (self.weights == 0) * (1 - self.known)
        means = self.class_means @ self.expected[self.rows]
        shares = nnls(means.T, rest @ self.expected / rest.sum(), maxiter=50 * len(means))[0]
        weights = np.zeros(len(self.truth))
        weights[self.rows] = 1 + rest.sum() * divide(shares, shares.sum()) @ self.class_means
        return replace(self, weights=weights, is_by_class=True)

    def _labelled(self, ids: Iterable[str], places: dict[str, int]) -> dict[str, int]:
        return {id: places[id] for id in ids if id in places and self.is_labelled[places[id]]}
