"""All that a finished run knows, as the audit and the report take it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from corpusmill.analysis.clusters import Clustering
from corpusmill.analysis.estimates.tables import Estimates, EstimateSettings
from corpusmill.analysis.excerpts import Texts
from corpusmill.analysis.explanation import Explanation
from corpusmill.analysis.exploration import Exploration
from corpusmill.analysis.learning_curve import Curve
from corpusmill.analysis.suggestions import Suggestions
from corpusmill.analysis.top_features import TopFeatures
from corpusmill.analysis.topics import Topic
from corpusmill.analysis.unlabelled import Guessed
from corpusmill.arrays import FloatArray
from corpusmill.audit.likely_groups import LikelyGroup
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.language import is_english
from corpusmill.evaluation.agreement import Agreement
from corpusmill.evaluation.scores import Evaluation
from corpusmill.features.blocks import statistics
from corpusmill.io.lazy_table import LazyTable
from corpusmill.preprocessing.network import Network
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task
from corpusmill.sampling.basis import Basis
from corpusmill.study_config.model import Config
from corpusmill.targets.coders import Note
from corpusmill.targets.labels import Labels
from corpusmill.targets.origins import Origins
from corpusmill.targets.target import Coded, Target

if TYPE_CHECKING:
    from pandas import DataFrame, Series


@dataclass(frozen=True)
class Provenance:
    """The content of provenance.json."""

    config: Config
    versions: dict[str, str]
    # A hash of each input: the documents as a whole, each sheet and each file of code.
    inputs: dict[str, str]


@dataclass(frozen=True)
class Oddities:
    """What may have been misread."""

    # By the path of each sheet whose encoding is a guess.
    guessed_encodings: dict[str, str]
    # The columns of numbers that look like dates.
    serial_dates: list[str]
    # Whether there are web pages, whose menus may pass for text.
    has_pages: bool


@dataclass(frozen=True)
class Intake:
    """What start-up saw that no job reads."""

    provenance: Provenance
    # The id of each sheet row that names no document, by the row's place.
    unmatched: dict[str, str]
    coded: dict[str, Coded]
    origins: dict[str, Origins]
    likely_groups: list[LikelyGroup]
    notes: list[Note]
    oddities: Oddities


@dataclass(frozen=True)
class Depth:
    """What only a full report shows of a target."""

    explanation: Explanation
    top: TopFeatures
    curve: Curve
    ranking: "DataFrame"
    coefficients: "DataFrame"
    suggestions: Suggestions

    def without_statistics(self, names: Collection[str]) -> "Depth":
        def kept(table: "DataFrame") -> "DataFrame":
            return table[~((table["block"] == "statistics") & table["feature"].isin(names))]

        top = [
            each
            for each in self.top.features
            if each.block != "statistics" or each.feature not in names
        ]
        return replace(
            self,
            top=replace(self.top, features=top),
            ranking=kept(self.ranking),
            coefficients=kept(self.coefficients),
        )


@dataclass(frozen=True)
class TargetResults:
    # The target's name as it stands in file names.
    key: str
    task: Task
    evaluation: Evaluation
    depth: Depth | None
    estimates: Estimates | None

    @property
    def target(self) -> Target:
        return self.task.target

    @property
    def truth(self) -> FloatArray:
        return self.task.truth

    @property
    def basis(self) -> Basis:
        return self.evaluation.weighting.basis

    @cached_property
    def members(self) -> FloatArray:
        """Whether each document has each class, of shape (documents, classes)."""
        return self.target.type.outcomes(self.truth)[:, : len(self.target.classes)]


@dataclass(frozen=True)
class Labelled:
    labels: Labels
    split: Split
    predictions: LazyTable

    @property
    def tested(self) -> set[str]:
        """The documents that have no say in any choice."""
        return set(self.split.ids) - {self.split.ids[row] for row in self.split.described}

    @property
    def without_group(self) -> list[str]:
        """The labelled documents whose cell of split.group_column is blank."""
        groups = self.labels.groups
        return [] if groups is None else [id for id in self.split.ids if id not in groups]


@dataclass(frozen=True)
class Results:
    intake: Intake
    documents: "DataFrame"
    features: LazyTable
    labelled: Labelled | None
    # Those that have a model.
    targets: list[TargetResults]
    # Those that go by their codebook alone.
    guessed: list[Guessed]
    # By the name of each target that several coders have coded.
    agreements: dict[str, Agreement]
    network: Network | None
    exploration: Exploration | None
    clustering: Clustering | None
    clusters: "DataFrame | None"
    passages: "DataFrame | None"
    topics: list[Topic]
    topic_shares: "DataFrame | None"
    # Each dictionary category's hits.
    hits: dict[str, Counter[str]]
    # The columns of estimate.by, and how they are crossed.
    columns: dict[str, SheetColumn]
    estimation: EstimateSettings
    texts_of: Texts

    @property
    def config(self) -> Config:
        return self.intake.provenance.config

    @cached_property
    def languages(self) -> dict[str, int]:
        """How many documents are clearly in each."""
        return dict(self.documents["language"].value_counts().to_dict())

    @cached_property
    def inapplicable(self) -> Collection[str]:
        """The statistics that mean nothing in the corpus's language."""
        return () if is_english(self.languages) else statistics.ENGLISH_ONLY

    def named_features(self, block: str) -> dict[str, "Series"]:
        return {name: self.features[title] for name, title in self.titles_of(block).items()}

    def titles_of(self, block: str) -> dict[str, str]:
        """A block's columns of `features`, which may have the block's name before their own."""
        features = self.config.features
        names = {
            "declared": features.declared,
            "columns": features.columns,
            "dictionaries": self.hits,
            "statistics": [name for name in statistics.NAMES if name not in self.inapplicable],
        }[block]
        titles = {name: f"{block}.{name}" for name in names}
        return {name: own if own in self.features.titles else name for name, own in titles.items()}
