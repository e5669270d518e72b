"""Scores for training rows, each from the fold that held it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray
from corpusmill.errors import UserError
from corpusmill.models.predictions import OutputModel, Predictions, pool
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.metrics import score
from corpusmill.targets.target import Target


@dataclass(frozen=True)
class OutOfFold:
    """What is learned from these scores is cross-fitted: no row's label shapes its own reading."""

    target: Target
    rows: IntArray
    folds: IntArray
    truth: FloatArray
    # Whether the scores are log probabilities, which the decision may shift towards rare classes.
    may_shift: bool = False

    @classmethod
    def of(cls, task: Task, inner: Sequence[Fold]) -> "OutOfFold":
        held = [task.labelled(fold.held) for fold in inner]
        if sum(len(rows) > 0 for rows in held) < 2:
            raise UserError(
                f"The training documents with a label for {task.target.name} all lie in one fold, "
                "so no model can be tuned.\nLabel more for it, in more than one group or fold."
            )
        rows = np.concatenate(held)
        folds = np.repeat(np.arange(len(held)), list(map(len, held)))
        return cls(task.target, rows, folds, task.truth[rows])

    @cached_property
    def weights(self) -> FloatArray:
        """Each row's weight: 1, but less in a fold that one huge group would otherwise rule."""
        sizes = np.bincount(self.folds)
        return np.minimum(1, 1.5 * np.median(sizes[sizes > 0]) / sizes[self.folds])

    def parts(self) -> Iterator[tuple[BoolArray, BoolArray]]:
        """Each fold's own rows, after those of the other folds."""
        for fold in track(np.unique(self.folds), "fold"):
            yield self.folds != fold, self.folds == fold

    def values(self, scores: FloatArray) -> FloatArray:
        values = np.empty(self.truth.shape)
        for others, own in self.parts():
            decision = self.target.type.learn_decision(
                scores[others], self.truth[others], self.may_shift
            )
            values[own] = decision.predict(scores[own])
        return values

    def score(self, scores: FloatArray) -> float:
        return score(self.target.metric, self.truth, self.values(scores), scores, self.weights)

    def predictions(self, scores: FloatArray) -> Predictions:
        return pool(
            [
                OutputModel.learn(
                    scores[others], self.truth[others], self.target, self.may_shift
                ).read(self.rows[own], scores[own])
                for others, own in self.parts()
            ]
        )

    def output_model(self, scores: FloatArray) -> OutputModel:
        """The decision and calibration for documents that no fold has seen."""
        return OutputModel.learn(scores, self.truth, self.target, self.may_shift)
