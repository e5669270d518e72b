"""Weighs the scores of a stack's members against each other."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.targets.calibration import Sigmoids, learn_sigmoids, softmax

# Penalties, in units of one document's log loss. Chosen by cross-validation on the training
# parts of the benchmark's corpora, at 150 documents and at full size.
_ON_WEIGHTS = 3.0  # L1: a member must earn its place
_ON_TRUSTED = 5.0  # for straying from the weight that a member is trusted with
_ON_BIASES = 10.0  # for straying from the classes' shares
_ON_CROSS_TERMS = 100.0  # for letting one class's score speak for another


@dataclass(frozen=True)
class Blend:
    """A linear function of the members' scores, laid side by side."""

    weights: FloatArray
    intercepts: FloatArray
    # Each member's part in the result. They sum to 1, or are all 0.
    shares: list[float]
    kind: Literal["blend"] = "blend"

    def apply(self, scores: FloatArray) -> FloatArray:
        return scores.reshape(len(scores), len(self.weights)) @ self.weights + self.intercepts

    def among(self, kept: IntArray) -> "Blend":
        """Of some members only."""
        width = self.weights.shape[1]
        weights = self.weights.reshape(-1, width, width)[kept].reshape(-1, width)
        return replace(self, weights=weights, shares=[self.shares[each] for each in kept])


@dataclass(frozen=True)
class LabelBlend:
    """Each label's log odds, from the members' weighted sum for it and for its strongest rival."""

    # A weight for each member, and an intercept for each label.
    weights: FloatArray
    intercepts: FloatArray
    sigmoids: Sigmoids
    shares: list[float]
    kind: Literal["label_blend"] = "label_blend"

    def apply(self, scores: FloatArray) -> FloatArray:
        summed = self.weights @ scores + self.intercepts
        return self.sigmoids.log_odds(summed, _rivals(summed))

    def among(self, kept: IntArray) -> "LabelBlend":
        """Of some members only. The others count at their mean, which is the label's share."""
        left = self.weights.sum() - self.weights[kept].sum()
        return replace(
            self,
            weights=self.weights[kept],
            intercepts=self.intercepts + left * self.sigmoids.centres,
            shares=[self.shares[each] for each in kept],
        )


def _rivals(scores: FloatArray) -> FloatArray:
    """For each label, the highest score of any other."""
    second, first = np.sort(np.pad(scores, [(0, 0), (1, 0)], "minimum"))[:, -2:, None].swapaxes(
        0, 1
    )
    return np.where(scores == first, second, first)


def blend_labels(scores: FloatArray, truth: FloatArray, weights: FloatArray) -> LabelBlend:
    """The members get the same weights for every label, so a rare one has few to learn."""
    from scipy.optimize import nnls

    means, shares = np.average(scores, 0, weights), np.average(truth, 0, weights)
    roots = np.sqrt(weights)[:, None]
    columns = ((scores - means) * roots[:, None]).swapaxes(0, 1).reshape(len(means), -1)
    # The normal equations stand in for the many rows.
    products = columns @ columns.T
    root = np.linalg.cholesky(products + (1e-9 * products.trace() + 1e-12) * np.eye(len(means)))
    found = nnls(root.T, np.linalg.solve(root, columns @ ((truth - shares) * roots).ravel()))[0]
    intercepts, parts = shares - found @ means, found * np.sqrt(products.diagonal())
    summed = found @ scores + intercepts
    sigmoids = learn_sigmoids(summed, truth, weights, _rivals(summed))
    return LabelBlend(found, intercepts, sigmoids, divide(parts, parts.sum()).tolist())


def blend_numbers(scores: FloatArray, truth: FloatArray, weights: FloatArray) -> Blend:
    """Least squares, with no member counting against the result."""
    from scipy.optimize import nnls

    means, mean = np.average(scores[:, :, 0], 0, weights), np.average(truth, weights=weights)
    roots = np.sqrt(weights)
    found = nnls((scores[:, :, 0] - means) * roots[:, None], (truth - mean) * roots)[0]
    parts = found * scores[:, :, 0].std(axis=0)
    return Blend(
        found[:, None], np.array([mean - means @ found]), divide(parts, parts.sum()).tolist()
    )


def blend_classes(
    scores: FloatArray, truth: FloatArray, weights: FloatArray, trusted: FloatArray | None = None
) -> Blend:
    """Multinomial regression with one weight a member, and cross terms where data allows.

    A member that is `trusted` starts from that weight, per standard deviation, and not from 0.
    """
    from scipy.optimize import minimize

    size, n_members, n_classes = scores.shape
    trusted = np.zeros(n_members) if trusted is None else trusted
    costs, pulls = _ON_WEIGHTS * (trusted == 0), _ON_TRUSTED * (trusted > 0)
    spreads = scores.std(axis=(0, 2))
    standard = divide(scores, spreads[:, None])
    flat = standard.reshape(size, -1)
    wanted = truth.astype(int), np.arange(size)
    priors = np.log((np.bincount(wanted[0], weights, n_classes) + 0.5) / weights.sum())
    # Where a member's score for a class speaks for that class.
    diagonals = np.arange(flat.shape[1]), np.arange(flat.shape[1]) % n_classes
    design = np.vstack([flat.T, np.ones(size)])
    penalties = np.repeat([_ON_CROSS_TERMS, _ON_BIASES], [flat.shape[1], 1])[:, None]
    # The solver works in these units, which even out the loss's curvature.
    steps = 1 / np.sqrt(penalties + size / 20)

    def parts(parameters: FloatArray) -> tuple[FloatArray, FloatArray]:
        own, free = np.split(parameters, [n_members])
        return own / np.sqrt(size / 20), free.reshape(-1, n_classes) * steps

    def joined(own: FloatArray, free: FloatArray) -> FloatArray:
        whole = free.copy()
        whole[diagonals] += own.repeat(n_classes)
        return whole

    def loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        own, free = parts(parameters)
        excess = softmax(joined(own, free).T @ design + priors[:, None], axis=0)
        value = -weights @ np.log(excess[wanted] + 1e-300)
        value += costs @ own + (pulls @ (own - trusted) ** 2 + (penalties * free**2).sum()) / 2
        excess[wanted] -= 1
        slopes = ((excess * weights) @ design.T).T
        by_own = slopes[diagonals].reshape(n_members, -1).sum(axis=1)
        by_own = (by_own + costs + pulls * (own - trusted)) / np.sqrt(size / 20)
        return value, np.append(by_own, (slopes + penalties * free) * steps)

    start = np.zeros(n_members + len(design) * n_classes)
    bounds = [(0 if place < n_members else None, None) for place in range(len(start))]
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}
    )
    own, free = parts(found.x)
    combined = joined(own, free)[:-1]
    by_member = combined.reshape(n_members, n_classes, n_classes)
    effects = np.array(
        [(standard[:, place] @ each).std(axis=0).mean() for place, each in enumerate(by_member)]
    )
    return Blend(
        divide(combined, spreads.repeat(n_classes)[:, None]),
        free[flat.shape[1]] + priors,
        divide(effects, effects.sum()).tolist(),
    )
