"""Fits one model with fixed settings, whichever classes its training rows happen to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.models.learner import Examples, Form, Learner, Settings
from corpusmill.models.predictors import Constant, Predictor
from corpusmill.prepare.matrix import Matrix
from corpusmill.prepare.task import Task


@dataclass(frozen=True)
class Fitted:
    predictor: Predictor
    # The classes that it learned, of `width` in all.
    present: IntArray
    width: int

    def scores(self, matrix: Matrix) -> FloatArray:
        return _widened(self.predictor.scores(matrix), self.present, self.width)


@dataclass(frozen=True)
class Trainer:
    examples: Examples
    present: IntArray
    width: int

    @classmethod
    def of(cls, task: Task, rows: IntArray, matrix: Matrix, form: Form) -> "Trainer":
        truth, present, width = task.truth[rows], np.zeros(1, dtype=int), 1
        if form == "classes":
            present, places = np.unique(truth.astype(int), return_inverse=True)
            truth, width = places.astype(float), len(task.target.classes)
        return cls(Examples(matrix, truth, form, task.target.metric, task.seed), present, width)

    @property
    def _has_one_answer(self) -> bool:
        return bool(np.ptp(self.examples.truth) == 0)

    def fit(self, learner: Learner, settings: Settings) -> Fitted:
        if self._has_one_answer:
            return Fitted(Constant(self.examples.answers[0]), self.present, self.width)
        return Fitted(learner.fit(self.examples, settings), self.present, self.width)

    def sweep(
        self, learner: Learner, held: Matrix, tried: Sequence[Settings]
    ) -> Iterator[FloatArray]:
        if learner.sweep is None or self._has_one_answer:
            return (self.fit(learner, settings).scores(held) for settings in tried)
        swept = learner.sweep(self.examples, held, tried)
        return (_widened(scores, self.present, self.width) for scores in swept)


def _widened(scores: FloatArray, present: IntArray, width: int) -> FloatArray:
    """Give a class that was never seen a score below all others."""
    if len(present) == width:
        return scores
    wide = np.tile(scores.min(axis=1, keepdims=True) - 1, (1, width))
    wide[:, present] = scores
    return wide
