"""One target's data, and the preparation that each fold gives it."""

from collections.abc import Collection
from dataclasses import dataclass

import pyarrow as pa

from corpusmill.arrays import FloatArray, IntArray, is_known
from corpusmill.config.sections import Reducing, Sampling, Selecting
from corpusmill.errors import UserError
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import (
    selectable_parts,
)
from corpusmill.features.transforms.votes import Voters
from corpusmill.preprocessing.balance import Balance, learn_balance
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.reduction import Reduction, learn_reduction
from corpusmill.preprocessing.sampling import balanced_rows
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.selection import Selection, select
from corpusmill.targets.target import Target


@dataclass(frozen=True)
class Preparation:
    """All that stands between raw features and a model."""

    scaling: Scaling
    # The selected columns of each block that selection applies to.
    kept: dict[str, IntArray]
    balance: Balance | None
    reduction: Reduction | None

    def apply(self, features: FeatureSet) -> Matrix:
        return self.finish(self.scaling.apply(features))

    def finish(self, scaled: Matrix) -> Matrix:
        matrix = scaled.keep(self.kept)
        matrix = self.balance.apply(matrix) if self.balance else matrix
        return self.reduction.apply(matrix) if self.reduction else matrix


@dataclass(frozen=True)
class TaskSettings:
    target: Target
    selecting: Selecting
    reducing: Reducing | None
    sampling: Sampling
    # Over which links the neighbours' labels vote; None without the neighbours block.
    voting: str | None
    seed: int


@dataclass(frozen=True)
class Task(TaskSettings):
    features: FeatureSet
    truth: FloatArray

    def labelled(self, rows: IntArray) -> IntArray:
        return rows[is_known(self.truth)[rows]]

    def training(self, rows: IntArray) -> IntArray:
        """The rows that this target's models learn from, out of a fold's training rows."""
        labelled = self.labelled(rows)
        if not len(labelled):
            raise UserError(
                f"A fold has no training document with a label for {self.target.name}.\n"
                "Label more documents for it, in more than one group or fold."
            )
        if self.sampling.method == "balanced":
            return balanced_rows(
                labelled, self.features.ids, self.truth, self.sampling.size, self.seed
            )
        return labelled

    def scaling_for(self, training: IntArray, scaling: Scaling, parts: Collection[str]) -> Scaling:
        """A fold's scaling for some parts, with its training documents as the voters."""
        if self.voting:
            answers, names = self.target.type.votes(self.truth[training])
            ids = pa.array([self.features.ids[row] for row in training], pa.string())
            voters = Voters(ids, answers, names, self.voting)
            scaling = scaling.updated({"votes": voters})
        return scaling.only(parts)

    def matrix(self, rows: IntArray, scaling: Scaling) -> Matrix:
        return scaling.apply(self.features.only(scaling.parts).take(rows))

    def select(self, rows: IntArray, scaling: Scaling) -> Selection:
        if self.selecting.method == "none":
            return Selection()
        training = self.training(rows)
        selectable = scaling.only(selectable_parts(scaling.parts))
        matrix = self.matrix(training, selectable)
        return select(matrix, self.truth[training], self.target, self.selecting)

    def prepare(
        self, scaled: Matrix, scaling: Scaling, kept: dict[str, IntArray], *, balanced: bool
    ) -> tuple[Preparation, Matrix]:
        """Learn the last steps from a fold's scaled training matrix, and take it through them."""
        matrix = scaled.keep(kept)
        balance = learn_balance(matrix, scaling.rates) if balanced or self.reducing else None
        matrix = balance.apply(matrix) if balance else matrix
        reduction = learn_reduction(matrix, self.reducing, self.seed) if self.reducing else None
        matrix = reduction.apply(matrix) if reduction else matrix
        return Preparation(scaling, kept, balance, reduction), matrix
