"""Predictions with their confidence, and their columns in the result tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.arrays import BoolArray, Column, FloatArray, IntArray
from corpusmill.corpus.targets import Target
from corpusmill.models.calibration import Calibration, learn_calibration
from corpusmill.models.decisions import AtLeast, Decision, learn_decision


@dataclass(frozen=True)
class Predictions:
    rows: IntArray
    scores: FloatArray
    values: FloatArray
    # Each class's probability, or a number's low and high end.
    certainty: FloatArray

    def only(self, kept: BoolArray) -> "Predictions":
        return Predictions(
            self.rows[kept], self.scores[kept], self.values[kept], self.certainty[kept]
        )

    def columns(self, target: Target) -> dict[str, Column]:
        predicted = {f"{target.name}_predicted": as_labels(self.values, target)}
        if target.classes:
            confidence = self.certainty[np.arange(len(self.rows)), self.values.astype(int)]
            return predicted | {f"{target.name}_confidence": pa.array(confidence)}
        low, high = map(pa.array, self.certainty.T.copy())
        return predicted | {f"{target.name}_low": low, f"{target.name}_high": high}


def as_labels(values: FloatArray, target: Target) -> Column:
    """Numbers as they are, or the names of classes; null for NaN."""
    column = pa.array(values, mask=np.isnan(values))
    return pa.array(target.classes).take(column.cast(pa.int64())) if target.classes else column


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
class Reader:
    """Reads a model's scores as predictions."""

    decision: Decision
    calibration: Calibration

    @classmethod
    def learn(
        cls, scores: FloatArray, truth: FloatArray, target: Target, may_shift: bool = False
    ) -> "Reader":
        return cls(
            learn_decision(scores, truth, target, may_shift),
            learn_calibration(scores, truth, target),
        )

    def read(self, rows: IntArray, scores: FloatArray) -> Predictions:
        values, certainty = self.decision.predict(scores), self.calibration.apply(scores)
        if isinstance(self.decision, AtLeast):
            low, high = np.clip(certainty, self.decision.floor, None).T
            certainty = np.column_stack([np.minimum(low, values), np.maximum(high, values)])
        return Predictions(rows, scores, values, certainty)
