"""One target's data, and the preparation that each fold gives it."""

from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.config.sections import Selecting
from corpusmill.corpus.targets import Target
from corpusmill.errors import UserError
from corpusmill.features.feature_set import FeatureSet
from corpusmill.prepare.matrix import Matrix
from corpusmill.prepare.scaling import Scaling
from corpusmill.prepare.selection import Selection, select


@dataclass(frozen=True)
class Preparation:
    """All that stands between raw features and a model."""

    scaling: Scaling
    columns: IntArray | None

    def apply(self, features: FeatureSet) -> Matrix:
        return self.narrow(self.scaling.apply(features))

    def narrow(self, scaled: Matrix) -> Matrix:
        return scaled if self.columns is None else scaled.keep(self.columns)


@dataclass(frozen=True)
class TaskSettings:
    target: Target
    selecting: Selecting
    seed: int


@dataclass(frozen=True)
class Task(TaskSettings):
    features: FeatureSet
    truth: FloatArray

    def labelled(self, rows: IntArray) -> IntArray:
        return rows[~np.isnan(self.truth[rows])]

    def training(self, rows: IntArray) -> IntArray:
        """Those of a fold's training rows that this target's models learn from."""
        labelled = self.labelled(rows)
        if not len(labelled):
            raise UserError(
                f"A fold has no training document with a label for {self.target.name}.\n"
                "Label more documents for it, in more than one group or fold."
            )
        return labelled

    def select(self, rows: IntArray, scaling: Scaling) -> Selection:
        if self.selecting.method == "none":
            return Selection()
        training = self.training(rows)
        matrix = scaling.apply(self.features.take(training))
        return select(matrix, self.truth[training], self.target, self.selecting)
