"""A small logistic regression for each label, in which rare labels lean on the common ones."""

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, divide

# How far a label's slopes are expected to lie from the common ones, per standard deviation.
_SPREAD_OF_SLOPES = 0.5
_BINS, _BINS_PER_UNIT = 64, 6


def fit_by_label(
    features: list[FloatArray], truth: FloatArray, weights: FloatArray | None, n_rising: int
) -> tuple[FloatArray, FloatArray]:
    """The slopes, of shape (features, labels), and the biases.

    `truth` and each of the one or two `features` are of shape (documents, labels). The first
    `n_rising` features get no negative slope.
    """
    from scipy.optimize import minimize
    from scipy.special import expit, logit

    size, width = truth.shape
    owners, counts, hits, values = _cells(features, truth, weights)

    def total(each: FloatArray) -> FloatArray:
        return np.bincount(owners, each, width).astype(float)

    # As in Platt's method, a doubtful half of a row keeps a faultless sample from giving certainty.
    hits = hits + (counts - 2 * hits) * 0.25 / (size + 0.5)
    centres = np.array([total(counts * each) / size for each in values])
    values = values - centres[:, owners]
    spreads = np.sqrt(values**2 @ counts / counts.sum())
    values = divide(values, np.where(spreads > 1e-12, spreads, 0)[:, None])
    # The solver works in these units, which even out the loss's curvature.
    rarer = np.minimum(total(hits), size - total(hits))
    steps = 1 / np.sqrt(np.append(rarer + 1, np.tile(rarer + 4, len(values))))

    def parts(parameters: FloatArray) -> tuple[FloatArray, FloatArray]:
        own = (parameters * steps).reshape(-1, width)
        return own[1:], own[0]

    def loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        slopes, biases = parts(parameters)
        odds = (slopes[:, owners] * values).sum(axis=0) + biases[owners]
        excess = counts * expit(odds) - hits
        strays = (slopes - slopes.mean(axis=1, keepdims=True)) / _SPREAD_OF_SLOPES
        value = counts @ np.logaddexp(0, odds) - hits @ odds + (strays**2).sum() / 2
        by_slope = [total(excess * each) for each in values] + strays / _SPREAD_OF_SLOPES
        return value, np.append(total(excess), by_slope) * steps

    start = np.append(logit(total(hits) / size), np.zeros(width * len(values))) / steps
    bounds = [(0 if 1 <= place // width <= n_rising else None, None) for place in range(len(start))]
    slopes, biases = parts(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x)
    slopes = divide(slopes, spreads[:, None])
    return slopes, biases - (slopes * centres).sum(axis=0)


def _cells(
    features: list[FloatArray], truth: FloatArray, weights: FloatArray | None
) -> tuple[IntArray, FloatArray, FloatArray, FloatArray]:
    """Rows that score nearly alike, merged: each cell's label, rows, hits and mean features."""
    keys = np.broadcast_to(np.arange(truth.shape[1]), truth.shape)
    for each in features:
        standard = (each - each.mean(axis=0)).astype(np.float32)
        standard /= standard.std(axis=0) + 1e-30
        bins = np.clip(np.arcsinh(standard) * _BINS_PER_UNIT + _BINS / 2, 0, _BINS - 1)
        keys = keys * _BINS + bins.astype(int)
    shares = 1 if weights is None else weights[:, None] / weights.mean()

    def total(values: FloatArray) -> FloatArray:
        return np.bincount(keys.ravel(), (values * shares).ravel()).astype(float)

    counts = total(np.ones(truth.shape))
    filled = np.flatnonzero(counts)
    means = np.array([total(each)[filled] for each in features]) / counts[filled]
    return filled // _BINS ** len(features), counts[filled], total(truth)[filled], means
