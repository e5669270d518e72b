"""What a kind of target must provide. It is one module, and one line of `registry.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.corpus.cells import Cells
from corpusmill.targets.calibration import Calibration, Recalibration
from corpusmill.targets.decisions import Decision

# How a learner is asked: for a score for each of several rival classes, for one number, or for a
# score for each label by itself.
Form = Literal["classes", "number", "labels"]
# Stevens's levels of measurement, which decide how far apart two labels are.
Level = Literal["nominal", "ordinal", "interval"]
# How the labels of several coders become one.
Rule = Literal["majority", "any", "dawid_skene"]
# A number, a class's position, or the positions of all the classes that apply.
Label = float | tuple[int, ...]


class Parsed(NamedTuple):
    classes: list[str]
    # Gives each cell's label, or None for a blank.
    read: Callable[[Cells], Sequence[Label | None]]
    # The other spellings that were taken for a class, by the class.
    merged: dict[str, list[str]]


@dataclass(frozen=True)
class TargetType(ABC):
    """One target's behaviour.

    `truth` and predicted `values` hold a float for each document, or under the form "labels" a row
    with 0 or 1 for each class. NaN stands for no label. `scores` are of shape (documents, classes),
    or (documents, 1) under the form "number".
    """

    name: str
    metric: str
    classes: list[str]

    # The first is the default.
    metrics: ClassVar[tuple[str, ...]]
    # The one that is 0 for any guess that ignores the documents.
    association: ClassVar[str]
    forms: ClassVar[tuple[Form, ...]]
    level: ClassVar[Level]
    # Whether documents fall into classes, which can be listed and counted.
    has_classes: ClassVar[bool]
    # Whether each falls into exactly one, so that the shares add up and can be balanced.
    is_exclusive: ClassVar[bool]
    rules: ClassVar[tuple[Rule, ...]]
    # Whether a skewed target may be learned as its root or its logarithm.
    may_transform: ClassVar[bool] = False
    # How features are selected by default, and the order of ranking.parquet.
    selection: ClassVar[Literal["chi2", "correlation"]]

    # Parsing

    @classmethod
    @abstractmethod
    def parse(cls, name: str, classes: list[str] | None, columns: Sequence[Cells]) -> Parsed:
        """Look over its column of each sheet. `classes` are the config's, if it gives any."""

    @abstractmethod
    def verdict(self, labels: Sequence[Any]) -> Label | None:
        """The label of the majority of several coders. None for a tie."""

    def classes_fault(self) -> str | None:
        """Why the classes that the sheets give do not suit it, and what to do."""
        return None

    def as_truth(self, labels: Sequence[Label | None]) -> FloatArray:
        return np.array(labels, dtype=float)

    @abstractmethod
    def coordinates(self, truth: FloatArray) -> FloatArray:
        """A point for each label, so that squared distances are those of Krippendorff's alpha."""

    # Learning

    @abstractmethod
    def strata(self, truth: FloatArray, bins: int) -> IntArray:
        """Each document's class, or one of so many bins of a number; -1 where it has no label."""

    def partitions(self, truth: FloatArray) -> list[IntArray]:
        """The ways of sorting documents into classes that a feature can be tested against."""
        return [self.strata(truth, 4)]

    @property
    def stack_form(self) -> Form:
        return self.forms[0]

    def selection_fault(self, method: str) -> str | None:
        """Why a method of selection does not suit it, and what to use."""
        return None

    def indicators(self, truth: FloatArray) -> FloatArray:
        """The target as columns of numbers, for features to be correlated with."""
        return truth[:, None] / (truth.std() or 1)

    def directions(self, truth: FloatArray) -> dict[str, tuple[FloatArray, int]]:
        """By name, each thing that a feature can go with, and the sign to show its r with."""
        return {"higher": (truth, 1), "lower": (-truth, -1)}

    @abstractmethod
    def votes(self, truth: FloatArray) -> tuple[FloatArray, list[str]]:
        """What each document tells its neighbours in a network, and the name of each column."""

    # Predicting

    @abstractmethod
    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        """`may_shift` says that the scores are log probabilities, which a prior may offset."""

    @abstractmethod
    def learn_calibration(self, scores: FloatArray, truth: FloatArray) -> Calibration: ...

    def learn_recalibration(
        self, certainty: FloatArray, truth: FloatArray, weights: FloatArray
    ) -> Recalibration | None:
        """What turns its probabilities, if it has any, into those of the weighted rows."""
        return None

    @abstractmethod
    def as_labels(self, values: FloatArray) -> Column:
        """Labels as the user writes them: names of classes, or numbers. NaN becomes null."""

    @abstractmethod
    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        """Its columns in a table of predictions."""

    @property
    @abstractmethod
    def titles(self) -> list[str]:
        """Of the columns that `read_columns` reads."""

    @abstractmethod
    def read_columns(self, predictions: pa.Table) -> tuple[FloatArray, FloatArray]:
        """The values and the certainty, back from a table that has this target's columns."""

    @abstractmethod
    def outcomes(self, truth: FloatArray) -> FloatArray:
        """What is averaged over the corpus, of shape (documents, classes or 1); 0 for no label."""

    @abstractmethod
    def expected(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        """The `outcomes` that predictions lead one to expect."""

    @abstractmethod
    def uncertainty(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        """How unsure each prediction is, from 0 upward."""

    @abstractmethod
    def label_issue_scores(
        self, values: FloatArray, certainty: FloatArray, truth: FloatArray
    ) -> FloatArray:
        """How strongly a model speaks against each label. Above 0, it would have given another."""
