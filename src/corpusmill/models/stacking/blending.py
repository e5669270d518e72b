"""Weighs the scores of a stack's members against each other."""

from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, divide
from corpusmill.targets.calibration import softmax

# Penalties, in units of one document's log loss. Chosen by cross-validation on the training
# parts of the benchmark's corpora, at 150 documents and at full size.
_ON_WEIGHTS = 3.0  # L1: a member must earn its place
_ON_BIASES = 10.0  # for straying from the classes' shares
_ON_CROSS_TERMS = 100.0  # for letting one class's score speak for another


@dataclass(frozen=True)
class Blend:
    """A linear function of the members' scores, laid side by side."""

    weights: FloatArray
    intercepts: FloatArray
    # Each member's part in the result. They sum to 1, or are all 0.
    shares: list[float]

    def apply(self, scores: FloatArray) -> FloatArray:
        return scores.reshape(len(scores), len(self.weights)) @ self.weights + self.intercepts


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


def blend_classes(scores: FloatArray, truth: FloatArray, weights: FloatArray) -> Blend:
    """Multinomial regression with one weight a member, and cross terms where data allows."""
    from scipy.optimize import minimize

    size, n_members, n_classes = scores.shape
    spreads = scores.std(axis=(0, 2))
    standard = divide(scores, spreads[:, None])
    flat = standard.reshape(size, -1)
    wanted = np.eye(n_classes)[truth.astype(int)]
    priors = np.log((weights @ wanted + 0.5) / weights.sum())
    design = np.hstack([flat, np.ones((size, 1))])
    penalties = np.repeat([_ON_CROSS_TERMS, _ON_BIASES], [flat.shape[1], 1])[:, None]
    # The solver works in these units, which even out the loss's curvature.
    steps = 1 / np.sqrt(penalties + size / 20)

    def parts(parameters: FloatArray) -> tuple[FloatArray, FloatArray]:
        own, free = np.split(parameters, [n_members])
        return own / np.sqrt(size / 20), free.reshape(-1, n_classes) * steps

    def loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        own, free = parts(parameters)
        shares = softmax(np.einsum("nmk,m->nk", standard, own) + design @ free + priors)
        excess = (shares - wanted) * weights[:, None]
        value = -weights @ np.log((shares * wanted).sum(axis=1) + 1e-300)
        value += _ON_WEIGHTS * own.sum() + (penalties * free**2).sum() / 2
        by_own = (np.einsum("nmk,nk->m", standard, excess) + _ON_WEIGHTS) / np.sqrt(size / 20)
        return value, np.append(by_own, (design.T @ excess + penalties * free) * steps)

    start = np.zeros(n_members + design.shape[1] * n_classes)
    bounds = [(0 if place < n_members else None, None) for place in range(len(start))]
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}
    )
    own, free = parts(found.x)
    combined = np.kron(own[:, None], np.eye(n_classes)) + free[: flat.shape[1]]
    by_member = combined.reshape(n_members, n_classes, n_classes)
    effects = np.array(
        [(standard[:, place] @ each).std(axis=0).mean() for place, each in enumerate(by_member)]
    )
    return Blend(
        divide(combined, spreads.repeat(n_classes)[:, None]),
        free[flat.shape[1]] + priors,
        divide(effects, effects.sum()).tolist(),
    )
