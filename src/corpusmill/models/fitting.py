"""Fits one model with fixed settings, whichever classes its training rows happen to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.learner import Examples, Learner, Settings
from corpusmill.models.predictors import Constant, Predictor
from corpusmill.models.transforms import Transform, backward, forward
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.progress import stage
from corpusmill.targets.target_type import Form


@dataclass(frozen=True)
class Coding:
    """How the target is put to a learner, and its scores are brought back."""

    # The classes that it learned, of `width` in all. A number counts as one.
    present: IntArray
    width: int
    transform: Transform = "none"
    largest: float = 0.0

    def decode(self, scores: FloatArray) -> FloatArray:
        if len(self.present) == self.width:
            return backward(scores, self.transform, self.largest)
        # A class that was never seen scores below all others.
        wide = np.tile(scores.min(axis=1, keepdims=True) - 1, (1, self.width))
        wide[:, self.present] = scores
        return wide


@dataclass(frozen=True)
class Fitted:
    predictor: Predictor
    coding: Coding

    def scores(self, matrix: Matrix) -> FloatArray:
        return self.coding.decode(self.predictor.scores(matrix))


@dataclass(frozen=True)
class Member:
    """A fitted model, with all that stands between it and the raw features."""

    name: str
    preparation: Preparation
    fitted: Fitted

    @property
    def parts(self) -> list[str]:
        return self.preparation.scaling.parts

    def scores(self, features: FeatureSet) -> FloatArray:
        """A row for each document: with passages, the mean of theirs."""
        return next(scores_of([self], features))


def scores_of(members: Sequence[Member], features: FeatureSet) -> Iterator[FloatArray]:
    """Of members that learned from the same rows. Those of one block scale it alike, so once."""
    for parts, group in groupby(members, lambda each: each.parts):
        own, alike = features.only(parts), list(group)
        scaled = alike[0].preparation.scaling.apply(own.by_passage())
        for each in alike:
            yield own.by_document(each.fitted.scores(each.preparation.finish(scaled)))


@dataclass(frozen=True)
class Trainer:
    examples: Examples
    coding: Coding

    @classmethod
    def of(
        cls, task: Task, rows: IntArray, matrix: Matrix, form: Form, transform: Transform = "none"
    ) -> "Trainer":
        truth = task.truth[rows]
        if form == "classes":
            present, places = np.unique(truth.astype(int), return_inverse=True)
            truth, coding = places.astype(float), Coding(present, len(task.target.classes))
        elif form == "labels":
            coding = Coding(np.arange(truth.shape[1]), truth.shape[1])
        else:
            coding = Coding(np.zeros(1, dtype=int), 1, transform, float(truth.max()))
            truth = forward(truth, transform)
        return cls(Examples(matrix, truth, form, task.target.metric, task.seed), coding)

    def _trivial(self, learner: Learner) -> Constant | None:
        """The only sensible model, if there is one answer or no feature."""
        examples = self.examples
        if not np.ptp(examples.truth, axis=0).any() or (
            learner.takes and not (examples.matrix.values.nnz or examples.matrix.texts)
        ):
            return Constant(examples.answers.mean(axis=0))
        return None

    def fit(self, learner: Learner, settings: Settings) -> Fitted:
        with stage(f"fitting to {len(self.examples.truth):,} rows"):
            predictor = self._trivial(learner) or learner.fit(self.examples, settings)
        return Fitted(predictor, self.coding)

    def sweep(
        self, learner: Learner, held: Matrix, tried: Sequence[Settings]
    ) -> Iterator[FloatArray]:
        if learner.sweep is None or self._trivial(learner):
            return (self.fit(learner, settings).scores(held) for settings in tried)
        return map(self.coding.decode, learner.sweep(self.examples, held, tried))
