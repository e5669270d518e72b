"""What a block of features must provide. It is one module, and one line of `registry.py`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from corpusmill.arrays import IntArray
from corpusmill.config.declared import Declared
from corpusmill.config.features import Features, Pruning
from corpusmill.config.section import Scale, Section
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.document import Content, Document, paragraphs_of, text_of
from corpusmill.corpus.outline import Outline
from corpusmill.corpus.passages import cut_passages
from corpusmill.corpus.timeout import Stopwatch
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.feature_set import Parts as Parts
from corpusmill.features.tokens import Tokens, tokenise
from corpusmill.features.transforms.encodings import Encodings, learn_encodings
from corpusmill.features.transforms.unchanged import Dimensions, WholeTexts, dimension_names
from corpusmill.features.transforms.votes import Voters
from corpusmill.features.transforms.weighting import Weights, learn_weights

S = TypeVar("S", bound=Section)
PartKind = Literal["counts", "table", "vectors", "texts"]
Transform = Annotated[
    Encodings | Voters | Weights | Dimensions | WholeTexts, Field(discriminator="kind")
]


class NoSettings(Section):
    pass


class Part(NamedTuple):
    """Each is weighted on its own, so that a page's many link texts do not drown its title."""

    kind: PartKind = "counts"
    # Of a table beside terms: the share of the terms' total variance that it is given. Left as
    # they are, twenty statistics outweigh a whole text, and slow the solvers tenfold.
    variance_share: float = 0.1


class Member(NamedTuple):
    """One of the models that a stack combines."""

    name: str
    parts: list[str]
    # None for the linear model that suits the target.
    learner: str | None = None
    parameters: Mapping[str, list[Any]] = {}


def naive_bayes_member(part: str) -> Member:
    """It errs where an SVM does not: the noisier the labels, the more weight a stack gives it."""
    settings: dict[str, list[Any]] = {"alpha": [0.3], "class_weight": ["balanced"]}
    return Member(f"{part}, naive Bayes", [part], "naive_bayes", settings)


@dataclass(frozen=True)
class Context:
    """What a block may go by, to settle its settings."""

    features: Features
    has_network: bool
    outline: Outline
    origin: Origin


@dataclass(frozen=True)
class PreprocessingConfig:
    """The config's say in one part's transform."""

    scale: Scale = "auto"
    declared: dict[str, Declared] = field(default_factory=dict)
    pruning: Pruning | None = None
    # Whether it is a mistake for the pruning to leave no term.
    is_strict: bool = False


@dataclass
class Batch:
    """The readable documents that a block takes its features from."""

    ids: list[str]
    contents: Sequence[Sequence[Content]]
    # What each block's `parser` took from each document's tree.
    parsed: Mapping[str, list[Any]] = field(default_factory=dict)
    cells: SheetCells = field(default_factory=SheetCells)
    # The features of the blocks that it `needs`.
    features: FeatureSet = field(default_factory=lambda: FeatureSet([]))
    # A folder for what is too slow to compute twice.
    store: Path | None = None
    _cut: dict[int, tuple["Batch", IntArray]] = field(default_factory=dict)

    def passages(self, size: int) -> tuple["Batch", IntArray]:
        """A batch with each passage as a document, and how many passages each document has."""
        if size not in self._cut:
            cut = [[text[a:b].strip() for a, b in cut_passages(text, size)] for text in self.texts]
            ids = [id for id, own in zip(self.ids, cut, strict=True) for _ in own]
            batch = Batch(ids, [[text] for own in cut for text in own], store=self.store)
            self._cut[size] = batch, np.array(list(map(len, cut)), dtype=int)
        return self._cut[size]

    @cached_property
    def texts(self) -> list[str]:
        return list(map(text_of, self.contents))

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise([list(map(paragraphs_of, parts)) for parts in self.contents])


class Block(Generic[S]):
    """The defaults are those of a quick block that counts terms in the text."""

    name: ClassVar[str]
    # Raise it when the same settings would give other features, and upgrade saved models.
    version: ClassVar[int] = 1
    # Its section of the config, under `features`, if it has one.
    section: ClassVar[type[Section] | None] = None
    # All that decides its raw features. A saved model carries these.
    settings_type: ClassVar[type[Section]] = NoSettings
    # Those that only it uses. A new version of one extracts it again.
    libraries: ClassVar[tuple[str, ...]] = ()
    parts: ClassVar[Mapping[str, Part]]

    reads: ClassVar[Literal["text", "tree", "sheet", "network"]] = "text"
    needs: ClassVar[tuple[str, ...]] = ()
    runs_user_code: ClassVar[bool] = False
    # A slow block always has a job of its own, which asks for these for each shard.
    is_slow: ClassVar[bool] = False
    minutes: ClassVar[int] = 5
    megabytes: ClassVar[int] = 2000
    threads: ClassVar[int] = 1
    # The values of `effort` that add it. Such a block runs an encoder.
    efforts: ClassVar[tuple[str, ...]] = ()
    # How long its members take to fit, from 0 to 2. The slower start first, in jobs of their own.
    fitting_cost: ClassVar[int] = 0

    # Whether the user names each of its features.
    is_named: ClassVar[bool] = False
    # Whether the one plain model that a stack must beat reads it, and whether clusters go by it.
    is_plain: ClassVar[bool] = False
    is_content: ClassVar[bool] = False
    # False where no one of its columns means much alone.
    is_selectable: ClassVar[bool] = True
    # Its row of the ablation, which blocks may share. Its name by default.
    evidence: ClassVar[str]
    # The table of top features that it competes in, if any.
    family: ClassVar[Literal["terms", "values", "markup", "url"] | None] = "terms"
    # Whether its terms can be shown in the text, and whether one may be the label itself.
    has_examples: ClassVar[bool] = False
    may_leak: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.parts = getattr(cls, "parts", {cls.name: Part()})
        cls.evidence = getattr(cls, "evidence", cls.name)

    def is_auto(self, study: Context) -> bool:
        """Whether `features.use: auto` takes it."""
        return False

    def spelled_out(self, study: Context) -> Section | None:
        """Its section, with anything that depends on the corpus settled. None to leave it."""
        return None

    def settings(self, study: Context) -> Section:
        """Check its part of the config, and spell it out as a `settings_type`."""
        return self.settings_type()

    def paths(self, features: Features) -> list[Path]:
        """The files and folders that its part of the config may name."""
        return []

    def digest(self, settings: S) -> str:
        """A hash of any files that it loads, and that its settings do not identify."""
        return ""

    def check(self, settings: S) -> None:
        """Before a saved model is applied: refuse if it would not give the same features here."""

    def with_code(self, settings: S, code: Sequence[Path]) -> S:
        """If it runs the user's code: a saved model's settings, pointed at the given files."""
        return settings

    def may_fork(self, settings: S) -> bool:
        """Whether a forked process can extract it. A library's own threads may hang there."""
        return not (self.is_slow or self.efforts)

    def parser(self, settings: S, stopwatch: Stopwatch) -> Callable[[Document], Any]:
        """If it reads the tree: a function that takes what it needs, since the tree is let go."""
        raise NotImplementedError

    def extract(self, batch: Batch, settings: S) -> Parts:
        raise NotImplementedError

    def preprocessing(self, features: Features, scale: Scale) -> PreprocessingConfig:
        own = getattr(features, self.name, None)
        has_table = any(part.kind == "table" for part in self.parts.values())
        return PreprocessingConfig(
            scale if has_table else "auto", pruning=own if isinstance(own, Pruning) else Pruning()
        )

    def fit(
        self, part: str, features: FeatureSet, training: IntArray, config: PreprocessingConfig
    ) -> Transform | None:
        """Learn one part's transform from a fold's training rows."""
        match self.parts[part].kind:
            case "counts":
                counts, pruning = features.terms[part].counts[training], config.pruning or Pruning()
                return learn_weights(counts, pruning, strict=config.is_strict)
            case "table":
                return learn_encodings(
                    features.values[part], training, config.scale, config.declared
                )
            case "vectors":
                return Dimensions(dimension_names(features.vectors[part]))
        return WholeTexts()

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        yield from (Member(part.replace("_", " "), [part]) for part in self.parts)

    def describe(self, features: Features) -> str:
        """For Methods, to follow "Each document was described by"."""
        raise NotImplementedError
