"""The saved model: feature definitions and plain arrays, with no code and no pickle."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpusmill import __version__
from corpusmill.arrays import Column
from corpusmill.bundle import CONTENTS, read_checked, write_bundle
from corpusmill.config.sections import Documents, LabelSheets
from corpusmill.corpus.columns import ColumnKind
from corpusmill.corpus.targets import Target
from corpusmill.errors import UserError
from corpusmill.features.blocks import block_of
from corpusmill.features.extraction import Extraction
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.graph import Relation
from corpusmill.features.neighbours import Neighbourhood
from corpusmill.files import room_to_unpack
from corpusmill.models.combiner import Combiner
from corpusmill.models.fitting import Fitted
from corpusmill.models.predictions import Predictions, Reader
from corpusmill.prepare.task import Preparation

FORMAT = 1
_LARGEST_CONTENTS = 200_000_000
_COPY_AGAIN = "Copy it again from results/targets/TARGET/model, or run the study again."


@dataclass(frozen=True)
class Inputs:
    """What a new document must go through, and bring, to be given to the model."""

    extraction: Extraction
    # The study's sections, without their paths: they say how tables are read.
    documents: Documents
    sheets: LabelSheets | None
    columns: dict[str, ColumnKind]
    url_column: str | None
    # How the neighbours block averages, if it is in use.
    averaging: Relation | None


@dataclass(frozen=True)
class Member:
    name: str
    preparation: Preparation
    fitted: Fitted


@dataclass(frozen=True)
class Model:
    """One fitted model, or a stack of them."""

    members: list[Member]
    combiner: Combiner | None
    reader: Reader

    @property
    def needs_links(self) -> bool:
        blocks = {
            block_of(part) for each in self.members for part in each.preparation.scaling.blocks
        }
        return "neighbours" in blocks or any(
            each.fitted.predictor.kind == "relational" for each in self.members
        )

    def predict(self, features: FeatureSet) -> Predictions:
        scores = [each.fitted.scores(each.preparation.apply(features)) for each in self.members]
        combined = self.combiner.scores(scores, features) if self.combiner else scores[0]
        return self.reader.read(np.arange(len(features.ids)), combined)


@dataclass(frozen=True)
class SavedModel:
    format: int
    written_by: str
    target: Target
    name: str
    inputs: Inputs
    vocabularies: dict[str, Column]
    model: Model
    # Of a network study: the network, and a model for documents that come without their links.
    around: Neighbourhood | None
    unlinked: Model | None

    def predict(self, features: FeatureSet) -> Predictions:
        model = self.unlinked if self.unlinked and not features.placement else self.model
        return model.predict(features.aligned(self.vocabularies))


def write_model(path: Path, model: SavedModel) -> None:
    write_bundle(path, model, compress=True)


def read_model(path: Path) -> SavedModel:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(
            f"Cannot open the model {path}: {error.strerror}.\n"
            "A study saves its model as results/targets/TARGET/model."
        ) from None
    with file, blaming_model(path), zipfile.ZipFile(file) as archive:
        _check_size(path, archive)
        heading = json.loads(archive.read(CONTENTS))
        if heading["format"] != FORMAT:
            raise UserError(
                f"{path} is in model format {heading['format']}, from corpusmill "
                f"{heading['written_by']}, but this is corpusmill {__version__}, which reads "
                f"format {FORMAT}.\nUpgrade corpusmill, or run the study again to save it anew."
            )
        return read_checked(archive, SavedModel)


@contextmanager
def blaming_model(path: Path) -> Iterator[None]:
    """Around reading or applying a model. Damage can raise anything, from any library."""
    try:
        yield
    except UserError:
        raise
    except MemoryError:
        raise UserError(
            f"{path} needs more memory than there is, or it is damaged.\n{_COPY_AGAIN}"
        ) from None
    except Exception:
        raise UserError(
            f"{path} is not a corpusmill model, or it is damaged.\n{_COPY_AGAIN}"
        ) from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > room_to_unpack(path) or archive.getinfo(CONTENTS).file_size > _LARGEST_CONTENTS:
        raise UserError(
            f"{path} unpacks to {unpacked // 10**6:,} MB, over the limit for a model of its "
            f"size.\n{_COPY_AGAIN}"
        )
