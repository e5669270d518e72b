"""Turns a model's scores into predictions. The rules are learned from out-of-fold scores."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from corpusmill.arrays import FloatArray, divide
from corpusmill.targets.metrics import merit, score

_SHIFTS = (0, 0.25, 0.5, 0.75, 1)
# Thresholds are sought among so many steps of the score, with counts smoothed over a few of them.
_STEPS, _SMOOTHING = 256, 6
# In choosing a label's threshold, what suits all labels counts as so many of its own documents.
_COMMON_SAY = 10


@dataclass(frozen=True)
class HighestScore:
    offsets: list[float]
    kind: Literal["highest"] = "highest"

    def predict(self, scores: FloatArray) -> FloatArray:
        return (scores + self.offsets).argmax(axis=1).astype(float)


@dataclass(frozen=True)
class CutPoints:
    """Cuts one number into the classes of a scale."""

    cuts: list[float]
    kind: Literal["cuts"] = "cuts"

    def predict(self, scores: FloatArray) -> FloatArray:
        return np.searchsorted(self.cuts, scores[:, 0]).astype(float)


@dataclass(frozen=True)
class AtLeast:
    floor: float | None
    kind: Literal["at_least"] = "at_least"

    def predict(self, scores: FloatArray) -> FloatArray:
        return np.clip(scores[:, 0], self.floor, None)


@dataclass(frozen=True)
class Thresholds:
    """Gives each label whose score reaches its threshold."""

    thresholds: FloatArray
    # Whether a document that reaches none gets the label that it comes nearest to.
    at_least_one: bool
    kind: Literal["thresholds"] = "thresholds"

    def predict(self, scores: FloatArray) -> FloatArray:
        margins = scores - self.thresholds
        marks = (margins >= 0).astype(float)
        if self.at_least_one:
            marks[np.arange(len(marks)), margins.argmax(axis=1)] = 1
        return marks


Decision = Annotated[HighestScore | CutPoints | AtLeast | Thresholds, Field(discriminator="kind")]


def learn_cuts(scores: FloatArray, truth: FloatArray, n_classes: int) -> CutPoints:
    """Cut so that each class is predicted as often as it occurs.

    Rounding would seldom reach the ends of the scale, since a regression pulls towards the mean.
    """
    shares = np.array([(truth <= place).mean() for place in range(n_classes - 1)])
    cuts = np.quantile(scores, shares)
    never = np.finfo(float).max
    return CutPoints(np.select([shares == 0, shares == 1], [-never, never], cuts).tolist())


def learn_shift(scores: FloatArray, truth: FloatArray, metric: str) -> HighestScore:
    """Take off as much of each class's log prior as suits the metric, so that rare ones count."""
    sizes = np.bincount(truth.astype(int), minlength=scores.shape[1])
    priors = np.log(np.where(sizes > 0, sizes, len(truth)) / len(truth))
    options = [HighestScore((-share * priors).tolist()) for share in _SHIFTS]
    merits = [merit(metric, score(metric, truth, each.predict(scores), scores)) for each in options]
    # Each is averaged with its neighbours, since one document can tip a rare class's score.
    smoothed = np.convolve(np.pad(merits, 1, "edge"), [1, 2, 1], "valid").round(12)
    return options[int(smoothed.argmax())]


def learn_thresholds(scores: FloatArray, truth: FloatArray, *, by_label: bool) -> Thresholds:
    """Each label's best threshold for F1, near the common one if it is rare; or that one alone."""
    from scipy.ndimage import gaussian_filter1d

    sizes = truth.sum(axis=0)[:, None]
    low, high = np.quantile(scores[truth > 0], [0.005, 0.995]) if sizes.any() else (0, 0)
    # Step 0 has all that is below `low`, and its threshold gives the label to everything.
    step = (high - low or 1) / (_STEPS - 2)
    places = np.clip((scores - low) / step + 1, 0, _STEPS - 1).astype(int)
    places += _STEPS * np.arange(len(sizes))

    def from_each_step(values: FloatArray | None) -> FloatArray:
        counts = np.bincount(places.ravel(), values, _STEPS * len(sizes)).reshape(-1, _STEPS)
        return gaussian_filter1d(counts * 1.0, _SMOOTHING)[:, ::-1].cumsum(axis=1)[:, ::-1]

    hits, both = 2 * from_each_step(truth.ravel()), from_each_step(None) + sizes
    own, micro = divide(hits, both), divide(hits.sum(axis=0), both.sum(axis=0))
    merits = sizes * own + _COMMON_SAY * (own.mean(axis=0) + micro) / 2 if by_label else micro[None]
    # Where scores leave a gap, every step in it is as good, and the middle is safest.
    is_best = merits >= merits.max(axis=1, keepdims=True) - 1e-9
    middles = (is_best.cumsum(axis=1) >= is_best.sum(axis=1, keepdims=True) / 2).argmax(axis=1)
    thresholds = np.where(sizes[:, 0] > 0, low + step * (middles - 1), np.inf)
    return Thresholds(thresholds, bool(truth.any(axis=1).all()))
