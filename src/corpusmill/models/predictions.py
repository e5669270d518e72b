"""Predictions with their confidence, and their columns in the result tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import BoolArray, Column, FloatArray, IntArray
from corpusmill.targets.calibration import Calibration
from corpusmill.targets.decisions import AtLeast, Decision
from corpusmill.targets.target import Target


@dataclass(frozen=True)
class Predictions:
    rows: IntArray
    scores: FloatArray
    values: FloatArray
    # Each class's probability, or a number's low and high end.
    certainty: FloatArray

    def only(self, kept: BoolArray | IntArray) -> "Predictions":
        return Predictions(
            self.rows[kept], self.scores[kept], self.values[kept], self.certainty[kept]
        )

    def columns(self, target: Target) -> dict[str, Column]:
        return target.type.columns(self.values, self.certainty)


def pool(parts: Sequence[Predictions]) -> Predictions:
    """Join predictions for different rows, in the order of the rows."""
    rows = np.concatenate([part.rows for part in parts])
    order = np.argsort(rows)
    values = np.concatenate([part.values for part in parts])
    certainty = np.concatenate([part.certainty for part in parts])
    # Outer folds may learn an ordinal target in different forms, whose scores do not mix.
    alike = len({part.scores.shape[1] for part in parts}) == 1
    scores = np.concatenate([part.scores for part in parts]) if alike else certainty
    return Predictions(rows[order], scores[order], values[order], certainty[order])


@dataclass(frozen=True)
class OutputModel:
    """Reads a model's scores as predictions."""

    decision: Decision
    calibration: Calibration

    @classmethod
    def learn(
        cls, scores: FloatArray, truth: FloatArray, target: Target, may_shift: bool = False
    ) -> "OutputModel":
        return cls(
            target.type.learn_decision(scores, truth, may_shift),
            target.type.learn_calibration(scores, truth),
        )

    def read(self, rows: IntArray, scores: FloatArray) -> Predictions:
        values, certainty = self.decision.predict(scores), self.calibration.apply(scores)
        if isinstance(self.decision, AtLeast):
            low, high = np.clip(certainty, self.decision.floor, None).T
            certainty = np.column_stack([np.minimum(low, values), np.maximum(high, values)])
        return Predictions(rows, scores, values, certainty)
