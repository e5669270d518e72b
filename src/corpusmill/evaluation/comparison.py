"""Whether two models' scores differ by more than the luck of the test sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.evaluation.bootstrap import Bootstrap, interval, widened
from corpusmill.targets.metrics import score

SIGNIFICANCE = 0.05


def paired_p(first: FloatArray, second: FloatArray) -> float:
    """The two-sided p-value, from two models' scores on the same resamples."""
    differences = (first - second).round(12)
    tail = min((differences <= 0).sum(), (differences >= 0).sum())
    return min(1.0, 2 * (int(tail) + 1) / (len(differences) + 1))


def holm(values: Mapping[str, float]) -> dict[str, float]:
    """Adjust p-values so that the chance of any false alarm among them stays at the level."""
    names = sorted(values, key=values.__getitem__)
    steps = [values[name] * (len(names) - place) for place, name in enumerate(names)]
    return dict(zip(names, np.minimum(1, np.maximum.accumulate(steps)).tolist(), strict=True))


@dataclass(frozen=True)
class Difference:
    first: float
    second: float
    # The 95% interval of the second less the first.
    interval: tuple[float, float]


def paired_difference(
    metric: str,
    truth: FloatArray,
    predictions: Sequence[FloatArray],
    groups: IntArray,
    seed: int,
    n_folds: int | None = None,
) -> Difference:
    """Of two models' predictions for the same documents, perhaps out of so many folds."""
    bootstrap = Bootstrap.over(groups, seed)
    first, second = (bootstrap.scores([metric], truth, each)[metric] for each in predictions)
    scores = (score(metric, truth, each) for each in predictions)
    gaps = widened(second - first, n_folds) if n_folds else second - first
    return Difference(next(scores), next(scores), interval(gaps))
