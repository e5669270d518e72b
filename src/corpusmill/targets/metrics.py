"""Scores, computed for many weightings of the rows at once so that a bootstrap is quick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from corpusmill.arrays import BoolArray, FloatArray, IntArray, divide, same_rows

ERRORS = ("mae", "rmse")
_HITS = ("macro_f1", "micro_f1", "accuracy", "weighted_f1", "roc_auc")
NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "weighted_f1": "weighted F1",
    "mcc": "Matthews correlation",
    "roc_auc": "ROC AUC",
    "quadratic_kappa": "quadratic kappa",
    "mae": "mean absolute error",
    "rmse": "root mean squared error",
    "pearson_r": "Pearson r",
    "spearman_r": "Spearman r",
    "r2": "R²",
}


@dataclass(frozen=True)
class Outcome:
    """Truth and prediction under each row of `weights`.

    For each document they hold a number, a class's position, or a row with 0 or 1 for each label.
    """

    truth: FloatArray
    prediction: FloatArray
    class_scores: FloatArray | None
    weights: FloatArray
    # Shares of hits, misses and false alarms that macro-F1 adds, by weighting, those and label.
    padding: FloatArray | None = None

    def mean(self, values: FloatArray | BoolArray) -> FloatArray:
        return (self.weights * values).sum(axis=1) / self.weights.sum(axis=1)

    @cached_property
    def confusion(self) -> FloatArray:
        """Shares of rows, by weighting, true class and predicted class."""
        size = int(max(self.truth.max(), self.prediction.max())) + 1
        cells = _totals(self.weights, (self.truth * size + self.prediction).astype(int), size**2)
        return (cells / self.weights.sum(axis=1, keepdims=True)).reshape(-1, size, size)

    @cached_property
    def margins(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The shares of rows that are hits, true and predicted, by weighting and class."""
        if self.truth.ndim == 1:
            table = self.confusion
            return np.einsum("bkk->bk", table), table.sum(axis=2), table.sum(axis=1)
        totals = self.weights.sum(axis=1, keepdims=True)
        hits, true, predicted = (
            self.weights @ each / totals
            for each in (self.truth * self.prediction, self.truth, self.prediction)
        )
        return hits, true, predicted


def score(
    metric: str,
    truth: FloatArray,
    prediction: FloatArray,
    class_scores: FloatArray | None = None,
    weights: FloatArray | None = None,
) -> float:
    outcome = Outcome(
        truth,
        prediction,
        class_scores,
        np.ones((1, len(truth))) if weights is None else weights[None],
    )
    return float(score_weighted(metric, outcome)[0])


def score_weighted(metric: str, outcome: Outcome) -> FloatArray:
    return _METRICS[metric](outcome)


def merit(metric: str, value: float) -> float:
    """A score turned so that more is better."""
    return -value if metric in ERRORS else value


def limits(metric: str) -> tuple[float, float]:
    if metric in ERRORS:
        return 0, np.inf
    return 0 if metric in _HITS else -np.inf if metric == "r2" else -1, 1


def best(metric: str, values: Sequence[float]) -> int:
    """The position of the best score. The first wins a tie."""
    return int(np.argmax([round(merit(metric, value), 12) for value in values]))


def _totals(weights: FloatArray, cells: IntArray, size: int) -> FloatArray:
    member = sparse.csr_array(
        (np.ones(len(cells)), cells, np.arange(len(cells) + 1)), shape=(len(cells), size)
    )
    return weights @ member


def f1_by_class(outcome: Outcome, n_classes: int = 0) -> FloatArray:
    """Of shape (weightings, classes); NaN for a class that is neither true nor predicted."""
    right, true, predicted = outcome.margins
    scores = divide(2 * right, true + predicted, np.nan)
    return np.pad(
        scores, [(0, 0), (0, max(0, n_classes - scores.shape[1]))], constant_values=np.nan
    )


def _macro_f1(outcome: Outcome) -> FloatArray:
    """A resample that misses a rare class keeps its score, since dropping it would flatter."""
    if outcome.padding is None:
        scores = f1_by_class(outcome)
    else:
        right, true, predicted = outcome.margins
        hits, misses, false_alarms = outcome.padding.swapaxes(0, 1)
        scores = divide(2 * (right + hits), true + predicted + 2 * hits + misses + false_alarms)
    if np.isnan(scores).any():
        whole = f1_by_class(replace(outcome, weights=np.ones((1, len(outcome.truth)))))
        scores = np.where(np.isnan(scores), whole, scores)
    # As in scikit-learn, a label that is neither true nor predicted counts as 0, and a class not.
    return np.nanmean(scores, axis=1) if outcome.truth.ndim == 1 else np.nan_to_num(scores).mean(1)


def _micro_f1(outcome: Outcome) -> FloatArray:
    right, true, predicted = (each.sum(axis=1) for each in outcome.margins)
    return divide(2 * right, true + predicted)


def _weighted_f1(outcome: Outcome) -> FloatArray:
    right, true, predicted = outcome.margins
    return divide((divide(2 * right, true + predicted) * true).sum(axis=1), true.sum(axis=1))


def _mcc(outcome: Outcome) -> FloatArray:
    """With several labels to a document, the mean of each label's own."""
    right, true, predicted = outcome.margins
    excess = right - true * predicted
    spreads = [true * (1 - true), predicted * (1 - predicted)]
    if outcome.truth.ndim == 1:
        excess, *spreads = (each.sum(axis=1, keepdims=True) for each in (excess, *spreads))
    spread = spreads[0] * spreads[1]
    return divide(excess, np.sqrt(np.where(spread > 1e-14, spread, 0))).mean(axis=1)


def _quadratic_kappa(outcome: Outcome) -> FloatArray:
    _, true, predicted = outcome.margins
    places = np.arange(true.shape[1])
    cost = (places[:, None] - places) ** 2
    expected = np.einsum("bi,bj,ij->b", true, predicted, cost)
    return np.round(1 - divide((outcome.confusion * cost).sum(axis=(1, 2)), expected, 1.0), 14)


def _ranks(values: FloatArray, weights: FloatArray) -> FloatArray:
    """The weight that lies below each value, plus half of the weight that ties with it."""
    distinct, place = np.unique(values, return_inverse=True)
    totals = _totals(weights, place, len(distinct))
    return (totals.cumsum(axis=1) - totals / 2)[:, place]


def _roc_auc(outcome: Outcome) -> FloatArray:
    """The mean over classes of the area for that class against the rest."""
    assert outcome.class_scores is not None
    areas, defined = np.zeros((2, len(outcome.weights)))
    weights = np.asfortranarray(outcome.weights)  # as the product in `_totals` wants them
    second, first = np.sort(outcome.class_scores)[:, -2:].T
    for position in np.unique(outcome.truth).astype(int):
        own, is_member = outcome.class_scores[:, position], outcome.truth == position
        leads = own - np.where(own == first, second, first)
        # The others matter only by which members they lie between, or tie with.
        marks = np.unique(leads[is_member])
        gaps, width = (
            marks.searchsorted(leads) + marks.searchsorted(leads, "right"),
            2 * len(marks) + 1,
        )
        totals = _totals(
            weights, np.where(is_member, width + gaps // 2, gaps), width + len(marks)
        ).T
        others, members = totals[:width], totals[width:]
        beaten = others.cumsum(axis=0)[1::2] - others[1::2] / 2
        pairs = members.sum(axis=0) * others.sum(axis=0)
        areas += divide(np.einsum("mb,mb->b", members, beaten), pairs)
        defined += pairs > 0
    return divide(areas, defined, 0.5)


def _correlation(outcome: Outcome, first: FloatArray, second: FloatArray) -> FloatArray:
    """Pearson's r, which is taken as 0 where either side is constant."""
    first, second = first - first[..., :1], second - second[..., :1]
    first = first - outcome.mean(first)[:, None]
    second = second - outcome.mean(second)[:, None]
    spread = np.sqrt(outcome.mean(first**2) * outcome.mean(second**2))
    return divide(outcome.mean(first * second), spread)


def _squared_error(outcome: Outcome) -> FloatArray:
    return outcome.mean((outcome.truth - outcome.prediction) ** 2)


def _r2(outcome: Outcome) -> FloatArray:
    variance = outcome.mean((outcome.truth - outcome.mean(outcome.truth)[:, None]) ** 2)
    return 1 - divide(_squared_error(outcome), variance, 1.0)


_METRICS: dict[str, Callable[[Outcome], FloatArray]] = {
    "accuracy": lambda o: o.mean(same_rows(o.truth, o.prediction)),
    "micro_f1": _micro_f1,
    "macro_f1": _macro_f1,
    "weighted_f1": _weighted_f1,
    "mcc": _mcc,
    "roc_auc": _roc_auc,
    "quadratic_kappa": _quadratic_kappa,
    "mae": lambda o: o.mean(np.abs(o.truth - o.prediction)),
    "rmse": lambda o: np.sqrt(_squared_error(o)),
    "pearson_r": lambda o: _correlation(o, o.truth, o.prediction),
    "spearman_r": lambda o: _correlation(
        o, _ranks(o.truth, o.weights), _ranks(o.prediction, o.weights)
    ),
    "r2": _r2,
}
