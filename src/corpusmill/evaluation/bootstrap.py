"""How much a score would vary over other samples of test documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.targets.metrics import Outcome, score_weighted

RESAMPLES = 1000
FEWEST_GROUPS = 20
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Bootstrap:
    """Gives every model the same resamples, so that their scores can be compared in pairs."""

    # What is drawn whole: each row's group, numbered from 0.
    units: IntArray
    seed: int

    @classmethod
    def over(cls, groups: IntArray, seed: int) -> "Bootstrap":
        """Over the groups if there are enough of them to vary, and else over the documents."""
        distinct, units = np.unique(groups, return_inverse=True)
        return cls(units if len(distinct) >= FEWEST_GROUPS else np.arange(len(groups)), seed)

    def weights(self) -> Iterator[FloatArray]:
        """How often each row is drawn, for a batch of resamples at a time."""
        generator, size = np.random.default_rng(self.seed), int(self.units.max()) + 1
        batches = min(RESAMPLES, RESAMPLES * len(self.units) // _CELLS_AT_ONCE + 1)
        for batch in np.array_split(np.arange(RESAMPLES), batches):
            draws = generator.integers(size, size=(len(batch), size))
            draws += size * np.arange(len(batch))[:, None]
            counts = (
                np.bincount(draws.ravel(), minlength=draws.size).reshape(-1, size).astype(float)
            )
            yield counts[:, self.units]

    def scores(
        self,
        metrics: Sequence[str],
        truth: FloatArray,
        prediction: FloatArray,
        class_scores: FloatArray | None = None,
        row_weights: FloatArray | float = 1,
    ) -> dict[str, FloatArray]:
        outcomes = (
            Outcome(truth, prediction, class_scores, each * row_weights) for each in self.weights()
        )
        batches = [[score_weighted(metric, outcome) for metric in metrics] for outcome in outcomes]
        return dict(zip(metrics, np.hstack(batches), strict=True))


def widened(resampled: FloatArray, n_folds: int) -> FloatArray:
    """In cross-validation the fits vary too, which resampling misses (Nadeau and Bengio, 2003)."""
    mean = resampled.mean()
    return mean + (resampled - mean) * np.sqrt(1 + n_folds / (n_folds - 1))


def interval(resampled: FloatArray) -> tuple[float, float]:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)
