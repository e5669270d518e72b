"""Turns a model's scores into predictions. The rules are learned from out-of-fold scores."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from corpusmill.arrays import FloatArray
from corpusmill.targets.metrics import merit, score

_SHIFTS = (0, 0.25, 0.5, 0.75, 1)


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


Decision = Annotated[HighestScore | CutPoints | AtLeast, Field(discriminator="kind")]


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
