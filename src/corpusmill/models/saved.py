"""The saved model: feature definitions and plain arrays, with no code and no pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from corpusmill import __version__
from corpusmill.arrays import Column
from corpusmill.bundle import CONTENTS, read_bundle, write_bundle
from corpusmill.corpus.columns import ColumnKind
from corpusmill.corpus.targets import Target
from corpusmill.errors import UserError
from corpusmill.features.extraction import Extraction
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.fitting import Fitted, Trainer
from corpusmill.models.predictions import Predictions, Reader
from corpusmill.models.registry import LEARNERS
from corpusmill.models.tuning import Candidate, Fit
from corpusmill.prepare.matrix import Matrix
from corpusmill.prepare.scaling import Recipe, learn_scaling
from corpusmill.prepare.task import Preparation, Task

FORMAT = 1


@dataclass(frozen=True)
class Inputs:
    """What a new document must go through, and bring, to be given to the model."""

    extraction: Extraction
    id_column: str
    text_column: str
    columns: dict[str, ColumnKind]


@dataclass(frozen=True)
class SavedModel:
    format: int
    written_by: str
    target: Target
    name: str
    candidate: Candidate
    inputs: Inputs
    vocabularies: dict[str, Column]
    preparation: Preparation
    fitted: Fitted
    reader: Reader

    def matrix(self, features: FeatureSet) -> Matrix:
        terms = {
            block: features.terms[block].aligned(vocabulary)
            for block, vocabulary in self.vocabularies.items()
        }
        return self.preparation.apply(replace(features, terms=terms))

    def predict(self, features: FeatureSet) -> Predictions:
        matrix = self.matrix(features)
        return self.reader.read(np.arange(len(matrix)), self.fitted.scores(matrix))


def refit(fit: Fit, task: Task, recipe: Recipe, inputs: Inputs) -> SavedModel:
    """Learn the chosen model again, with its tuned settings, from every labelled document."""
    everything = np.arange(len(task.truth))
    scaling = learn_scaling(task.features, everything, recipe)
    preparation = Preparation(scaling, task.select(everything, scaling).columns(fit.candidate.k))
    rows = task.training(everything)
    trainer = Trainer.of(
        task, rows, preparation.apply(task.features.take(rows)), fit.candidate.form
    )
    fitted = trainer.fit(LEARNERS[fit.model], fit.candidate.settings)

    # The model keeps only the terms that it uses, so its columns count from 0.
    vocabularies, weights = {}, {}
    for block, own in scaling.weights.items():
        vocabularies[block] = task.features.terms[block].vocabulary.take(own.columns)
        weights[block] = replace(own, columns=np.arange(len(own.columns), dtype=np.int32))
    return SavedModel(
        format=FORMAT,
        written_by=__version__,
        target=task.target,
        name=fit.model,
        candidate=fit.candidate,
        inputs=inputs,
        vocabularies=vocabularies,
        preparation=replace(preparation, scaling=replace(scaling, weights=weights)),
        fitted=fitted,
        reader=fit.reader,
    )


def write_model(path: Path, model: SavedModel) -> None:
    write_bundle(path, model, compress=True)


def read_model(path: Path) -> SavedModel:
    try:
        with zipfile.ZipFile(path) as archive:
            heading = json.loads(archive.read(CONTENTS))
        if heading["format"] != FORMAT:
            raise UserError(
                f"{path} is in model format {heading['format']}, from corpusmill "
                f"{heading['written_by']}, but this is corpusmill {__version__}, which reads "
                f"format {FORMAT}.\nUpgrade corpusmill, or run the study again to save it anew."
            )
        return read_bundle(path, SavedModel)
    except OSError as error:
        raise UserError(
            f"Cannot open the model {path}: {error.strerror}.\n"
            "A study saves its model as results/targets/TARGET/model."
        ) from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError):
        raise UserError(
            f"{path} is not a corpusmill model, or it is damaged.\n"
            "Copy it again from results/targets/TARGET/model, or run the study again."
        ) from None
