"""Each step's settings, as a small file that is an input of its rule.

A stamp changes only when its settings or its stage's code do, and a step can read its
settings from nowhere else. So a step reruns exactly when something that it depends on has changed.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from corpusmill import paths
from corpusmill.analysis.clusters import ClusterSettings
from corpusmill.analysis.estimates.tables import EstimateSettings
from corpusmill.analysis.suggestions import SuggestionSettings
from corpusmill.analysis.topics import TopicSettings
from corpusmill.audit.results import Intake
from corpusmill.config.sections import Splitting
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.parsing import Parsing
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.evaluation.agreement import AgreementSettings
from corpusmill.features.extraction import BlockSettings
from corpusmill.features.graph import Relation
from corpusmill.io.files import as_json, read_json
from corpusmill.models.candidates import ModelPlan
from corpusmill.models.codebook import Codebook
from corpusmill.models.saved.model import Inputs
from corpusmill.preprocessing.network import Linking
from corpusmill.preprocessing.scaling import Preprocessing
from corpusmill.preprocessing.task import TaskSettings
from corpusmill.sampling.check import SamplingSettings
from corpusmill.targets.target import TargetLabels
from corpusmill.workflow.code import code_hash

T = TypeVar("T")


@dataclass(frozen=True)
class Stamp(Generic[T]):
    name: str
    stage: str
    kind: type[T]

    def path(self, *keys: str) -> Path:
        """`keys` tell its files apart: a target, a model or a block."""
        return paths.STAMPS / f"{'/'.join([self.name, *keys])}.json"

    def file(
        self, settings: T, *keys: str, files: dict[Path, str] | None = None, more: str = ""
    ) -> tuple[Path, bytes]:
        """Its path and bytes. `files` are the user's, with digests; `more` is another hash."""
        stored = (code_hash(self.stage) + more, files or {}, settings)
        return self.path(*keys), as_json(stored, self.stored)

    def read(self, path: Path) -> T:
        return read_json(path, self.stored)[2]

    def files(self, path: Path) -> dict[Path, str]:
        return read_json(path, self.stored)[1]

    @property
    def stored(self) -> type[tuple[str, dict[Path, str], T]]:
        return tuple[str, dict[Path, str], self.kind]  # type: ignore[name-defined]


PARSING = Stamp("parsing", "features", Parsing)
BLOCK = Stamp("block", "features", BlockSettings)
# The fewest labelled documents that a block's term must be in.
AGGREGATION = Stamp("aggregation", "features", int)
# Why each file that is no document was skipped, and the encoding of the documents' table.
TABULATION = Stamp("tabulation", "features", tuple[dict[str, str], str | None])
LINKING = Stamp("linking", "preprocessing", Linking)
# The links over which the neighbours block averages.
AVERAGING = Stamp[Relation]("averaging", "preprocessing", Relation)  # type: ignore[arg-type]
# The config's `split` section, and its `seed`.
SPLIT = Stamp("split", "preprocessing", tuple[Splitting, int])
SCALING = Stamp("scaling", "preprocessing", Preprocessing)
TASK = Stamp("task", "preprocessing", TaskSettings)
MODEL = Stamp("model", "models", ModelPlan)
MEMBERS = Stamp("members", "models", list[ModelPlan])
CODEBOOK = Stamp("codebook", "evaluation", Codebook)
# The encoder, and how many of it are fine-tuned for each outer fold.
FINE_TUNING = Stamp("fine-tuning", "models", tuple[EncoderSettings, int])
# The names of the models that were fitted.
EVALUATION = Stamp("evaluation", "evaluation", list[str])
# Whether the models are those of `auto`, among which the stack is favoured.
CHOICE = Stamp("choice", "evaluation", bool)
SAVING = Stamp("saving", "evaluation", Inputs)
# For steps that have no settings of their own, and so follow only their code.
ANALYSIS = Stamp("analysis", "evaluation", type(None))
CLUSTERING = Stamp("clustering", "evaluation", ClusterSettings)
TOPICS = Stamp("topics", "evaluation", TopicSettings)
EXPLORATION = Stamp("exploration", "evaluation", ClusterSettings)
SUGGESTION = Stamp("suggestion", "evaluation", SuggestionSettings)
# Whether any document lacks the target's label.
CROSS_FITTING = Stamp("cross-fitting", "evaluation", bool)
SAMPLING = Stamp("sampling", "evaluation", SamplingSettings)
# The columns that labels are checked in, and those that `estimate` names.
COMPARED = Stamp("compared-columns", "evaluation", dict[str, SheetColumn])
ESTIMATED = Stamp("estimated-columns", "evaluation", dict[str, SheetColumn])
ESTIMATION = Stamp("estimation", "evaluation", EstimateSettings)
AGREEMENT = Stamp("agreement", "evaluation", AgreementSettings)
# How many words a passage has.
PASSAGES = Stamp("passages", "evaluation", int)
# Every label that the sheets give.
GATHERING = Stamp("gathering", "evaluation", list[TargetLabels])
REPORT = Stamp("report", "report", Intake)
