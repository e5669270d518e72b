"""Scores for training rows, each from the fold that held it out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray
from corpusmill.corpus.targets import Target
from corpusmill.metrics import score
from corpusmill.models.decisions import learn_decision
from corpusmill.models.predictions import Predictions, Reader, pool


@dataclass(frozen=True)
class OutOfFold:
    """What is learned from these scores is cross-fitted: no row's label shapes its own reading."""

    target: Target
    rows: IntArray
    folds: IntArray
    truth: FloatArray

    def parts(self) -> Iterator[tuple[BoolArray, BoolArray]]:
        """Each fold's own rows, after those of the other folds."""
        for fold in np.unique(self.folds):
            yield self.folds != fold, self.folds == fold

    def score(self, scores: FloatArray) -> float:
        values = np.empty(len(scores))
        for others, own in self.parts():
            decision = learn_decision(scores[others], self.truth[others], self.target)
            values[own] = decision.predict(scores[own])
        return score(self.target.metric, self.truth, values, scores)

    def predictions(self, scores: FloatArray) -> Predictions:
        return pool(
            [
                Reader.learn(scores[others], self.truth[others], self.target).read(
                    self.rows[own], scores[own]
                )
                for others, own in self.parts()
            ]
        )

    def reader(self, scores: FloatArray) -> Reader:
        """The reader for documents that no fold has seen."""
        return Reader.learn(scores, self.truth, self.target)
