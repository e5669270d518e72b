"""Each class's share of the whole corpus, corrected for the classifier's errors."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.evaluation.bootstrap import RESAMPLES
from corpusmill.models.predictions import Predictions
from corpusmill.preprocessing.task import Task


@dataclass(frozen=True)
class Share:
    # The share of the predictions, uncorrected.
    counted: float
    estimate: float
    low: float
    high: float


def confusion_counts(truth: FloatArray, predicted: FloatArray, n_classes: int) -> IntArray:
    cells = (truth * n_classes + predicted).astype(int)
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def estimate_shares(
    confusion: IntArray, new: IntArray, *, is_random: bool, seed: int
) -> list[Share]:
    """`confusion` is of the labelled documents, unseen; `new` counts the predictions for the rest.

    Labelled documents count as they are. Only the rest are estimated.
    """
    known, total = confusion.sum(axis=1), confusion.sum() + new.sum()
    method = _by_prediction if is_random else _by_adjustment
    estimate, draws = np.zeros(len(new)), np.zeros((1, len(new)))
    if new.any():
        estimate, draws = method(confusion, new, np.random.default_rng(seed))
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    counts = (estimate, np.minimum(low, estimate), np.maximum(high, estimate))
    columns = [(confusion.sum(axis=0) + new) / total, *((known + each) / total for each in counts)]
    return [Share(*row) for row in np.column_stack(columns).tolist()]


def _plausible_rates(table: IntArray, chance: np.random.Generator) -> FloatArray:
    """Draws of each row's shares. One document spread over the row keeps any from being sure."""
    weights = chance.gamma(table + 1 / len(table), size=(RESAMPLES, *table.shape))
    return divide(weights, weights.sum(axis=2, keepdims=True), 1 / len(table))


def _by_prediction(
    confusion: IntArray, new: IntArray, chance: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """Prediction-powered: a random sample shows what each predicted class really holds."""
    by_prediction = np.where(confusion.sum(axis=0)[:, None] > 0, confusion.T, np.eye(len(new)))
    estimate = new @ (by_prediction / by_prediction.sum(axis=1, keepdims=True))
    return estimate, chance.multinomial(new, _plausible_rates(confusion.T, chance)).sum(axis=1)


def _by_adjustment(
    confusion: IntArray, new: IntArray, chance: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """Adjusted counts: the mix of classes whose known errors would give these predictions."""
    from scipy.optimize import nnls

    is_seen = confusion.sum(axis=1) > 0

    def unmixed(rates: FloatArray, counts: FloatArray) -> FloatArray:
        found = nnls((rates * is_seen[:, None]).T, counts, maxiter=50 * len(new))[0]
        return new.sum() * divide(found, found.sum())

    rates = divide(confusion, confusion.sum(axis=1, keepdims=True))
    estimate = unmixed(rates, new.astype(float))
    draws = []
    for drawn in _plausible_rates(confusion, chance):
        # Even at known rates, a finite corpus errs a little more or less than they say.
        luck = (
            chance.multinomial(estimate.round().astype(int), drawn).sum(axis=0)
            - estimate.round() @ drawn
        )
        draws.append(unmixed(drawn, new + luck))
    return estimate, np.array(draws)


def prevalence(
    task: Task, unseen: Predictions, table: pa.Table, *, is_random: bool
) -> dict[str, Share]:
    classes = task.target.classes
    labelled = pa.array([task.features.ids[row] for row in unseen.rows], pa.string())
    rest = table.filter(pc.invert(pc.is_in(table["id"], labelled)))
    places = pc.index_in(rest[f"{task.target.name}_predicted"], pa.array(classes)).to_numpy()
    confusion = confusion_counts(task.truth[unseen.rows], unseen.values, len(classes))
    new = np.bincount(places, minlength=len(classes))
    return dict(
        zip(
            classes,
            estimate_shares(confusion, new, is_random=is_random, seed=task.seed),
            strict=True,
        )
    )
