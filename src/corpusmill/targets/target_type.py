"""What a kind of target must provide. It is one module, and one line of `registry.py`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import pyarrow as pa

from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.corpus.records import Records
from corpusmill.targets.calibration import Calibration
from corpusmill.targets.decisions import Decision

# How a learner is asked: for a score for each class, or for one number.
Form = Literal["classes", "number"]
# Stevens's levels of measurement, which decide how far apart two labels are.
Level = Literal["nominal", "ordinal", "interval"]


class Parsed(NamedTuple):
    classes: list[str]
    # Each coder's label, by document.
    codings: dict[str, list[float]]
    # The other spellings that were taken for a class, by the class.
    merged: dict[str, list[str]]


@dataclass(frozen=True)
class TargetType(ABC):
    """One target's behaviour. A label is a float: a number, or a class's position.

    `truth` has a label for each document. `scores` are of shape (documents, classes) under the
    form "classes", and (documents, 1) under "number".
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
    # Whether documents fall into classes, which can be listed, counted and balanced.
    has_classes: ClassVar[bool]
    # Whether a skewed target may be learned as its root or its logarithm.
    may_transform: ClassVar[bool] = False
    # How features are selected by default, and the order of ranking.parquet.
    selection: ClassVar[Literal["chi2", "correlation"]]

    # Parsing

    @classmethod
    @abstractmethod
    def parse(cls, name: str, classes: list[str] | None, records: Records) -> Parsed:
        """Read its column of the sheets. `classes` are the config's, if it gives any."""

    @abstractmethod
    def verdict(self, labels: list[float]) -> float | None:
        """One label from those of several coders. None for a tie."""

    # Learning

    @abstractmethod
    def strata(self, truth: FloatArray, bins: int) -> IntArray:
        """Each document's class, or one of so many bins of a number; -1 where it has no label."""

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

    @abstractmethod
    def as_labels(self, values: FloatArray) -> Column:
        """Labels as the user writes them: names of classes, or numbers. NaN becomes null."""

    @abstractmethod
    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        """Its columns in a table of predictions."""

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
