"""All that a finished run knows, as the audit and the report take it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpusmill.arrays import FloatArray
from corpusmill.config.sections import Config
from corpusmill.corpus.labels import Labels
from corpusmill.corpus.targets import Target
from corpusmill.evaluate.scores import Evaluation
from corpusmill.prepare.split import Split
from corpusmill.prepare.task import Task

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Provenance:
    """The content of provenance.json."""

    config: Config
    versions: dict[str, str]
    # A hash of each input: the documents as a whole, each sheet and each file of code.
    inputs: dict[str, str]


@dataclass(frozen=True)
class Intake:
    """What start-up saw that no job reads."""

    provenance: Provenance
    # The id of each sheet row that names no document, by the row's place.
    unmatched: dict[str, str]
    # By target and class, the other spellings that were taken for it.
    merged: dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class TargetResults:
    # The target's name as it stands in file names.
    key: str
    task: Task
    evaluation: Evaluation
    telling: "DataFrame"
    coefficients: "DataFrame"

    @property
    def target(self) -> Target:
        return self.task.target

    @property
    def truth(self) -> FloatArray:
        return self.task.truth


@dataclass(frozen=True)
class Labelled:
    labels: Labels
    split: Split
    predictions: "DataFrame"


@dataclass(frozen=True)
class Results:
    intake: Intake
    documents: "DataFrame"
    features: "DataFrame"
    labelled: Labelled | None
    targets: list[TargetResults]

    @property
    def config(self) -> Config:
        return self.intake.provenance.config
