"""The saved model: feature definitions and plain arrays, with no code and no pickle."""

from dataclasses import dataclass, field, replace

import numpy as np

from corpusmill.arrays import Column
from corpusmill.config.sections import Documents, LabelSheets
from corpusmill.corpus.columns import ColumnKind
from corpusmill.features.blocks.neighbours import Neighbourhood
from corpusmill.features.extraction import Extraction
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.graph import Relation
from corpusmill.features.registry import (
    block_of,
)
from corpusmill.models.fitting import Member, scores_of
from corpusmill.models.predictions import OutputModel, Predictions
from corpusmill.models.stacking.combiner import Combiner
from corpusmill.targets.calibration import Recalibration
from corpusmill.targets.target import Target


@dataclass(frozen=True)
class Inputs:
    """What a new document must go through, and bring, to be given to the model."""

    extraction: Extraction
    # The study's sections, without their paths: they say how tables are read.
    documents: Documents
    sheets: LabelSheets
    columns: dict[str, ColumnKind]
    url_column: str | None
    # How the neighbours block averages, if it is in use.
    averaging: Relation | None
    # Those of the documents that it learned from, if they are known.
    languages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Model:
    """One fitted model, or a stack of them."""

    members: list[Member]
    combiner: Combiner | None
    output_model: OutputModel

    @property
    def needs_links(self) -> bool:
        parts = (part for each in self.members for part in each.parts)
        return any(block_of(part).reads == "network" for part in parts) or any(
            each.fitted.predictor.kind == "relational" for each in self.members
        )

    def predict(self, features: FeatureSet) -> Predictions:
        scores = list(scores_of(self.members, features))
        combined = self.combiner.scores(scores, features) if self.combiner else scores[0]
        return self.output_model.read(np.arange(len(features.ids)), combined)


@dataclass(frozen=True)
class SavedModel:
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

    def recalibrated(self, recalibration: Recalibration) -> "SavedModel":
        def corrected(model: Model) -> Model:
            first = model.output_model.calibration
            output_model = replace(model.output_model, calibration=recalibration.after(first))
            return replace(model, output_model=output_model)

        unlinked = self.unlinked and corrected(self.unlinked)
        return replace(self, model=corrected(self.model), unlinked=unlinked)
