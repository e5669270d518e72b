"""A target that has a codebook, but too few labels to learn from or to test on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.analysis.clusters import sample_of
from corpusmill.analysis.estimates.tables import Share
from corpusmill.arrays import descending
from corpusmill.evaluation.gathering import predict_new
from corpusmill.evaluation.scores import Metrics, ModelScores
from corpusmill.features.block import PreprocessingConfig
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models import codebook as zero_shot
from corpusmill.models.codebook import ADAPTED, AS_WRITTEN, PART, Codebook
from corpusmill.models.fitting import Member
from corpusmill.models.predictions import OutputModel
from corpusmill.models.predictors import Linear
from corpusmill.models.saved.model import Inputs, Model, SavedModel
from corpusmill.preprocessing.scaling import learn_scaling
from corpusmill.targets.calibration import Uncalibrated
from corpusmill.targets.decisions import HighestScore
from corpusmill.targets.target import Target

_TYPICAL_SHOWN = 3
Shards = Callable[[], Iterable[FeatureSet]]


@dataclass(frozen=True)
class Guessed:
    """What the codebook alone makes of the corpus."""

    target: Target
    # For each class: how many documents it was given, and those that most clearly have it.
    sizes: list[int]
    typical: list[list[str]]

    @property
    def shares(self) -> dict[str, Share]:
        shares = (size / max(sum(self.sizes), 1) for size in self.sizes)
        both = zip(self.target.classes, shares, strict=True)
        return {name: Share(share, share, None, None, "uncorrected") for name, share in both}

    @property
    def metrics(self) -> Metrics:
        target, nothing = self.target, ModelScores({}, None, None, {}, None, None)
        return Metrics(
            *(target.name, target.kind, target.metric, 0, 0, AS_WRITTEN, {AS_WRITTEN: nothing}, {}),
            sampling="none",
            withheld="there are no labels to test on",
        )


def sample_unlabelled(codebook: Codebook, shards: Iterable[FeatureSet]) -> FeatureSet:
    barred = set(codebook.reserved)
    free = (each.take(np.flatnonzero([id not in barred for id in each.ids])) for each in shards)
    return sample_of(free, zero_shot.MOST_DOCUMENTS, codebook.seed)


def prototypes_of(codebook: Codebook, shards: Iterable[FeatureSet]) -> dict[str, Linear]:
    vectors = sample_unlabelled(codebook, shards).vectors[PART]
    return zero_shot.learn_prototypes(codebook, vectors) if len(vectors) else {}


def apply_codebook(
    codebook: Codebook, shards: Shards, inputs: Inputs
) -> tuple[SavedModel, pa.Table, Guessed]:
    """The model, its predictions in order of id, and what the report says of them."""
    target, sample = codebook.target, sample_unlabelled(codebook, shards())
    predictor = zero_shot.learn_prototypes(codebook, sample.vectors[PART])[ADAPTED]
    scaling = learn_scaling(sample, np.arange(len(sample.ids)), {PART: PreprocessingConfig()})
    model = Model(
        [Member(ADAPTED, *zero_shot.as_fitted(predictor, scaling))],
        None,
        OutputModel(HighestScore([0] * len(target.classes)), Uncalibrated()),
    )
    saved = SavedModel(target, AS_WRITTEN, inputs, {}, model, None, None)
    table = pa.concat_tables([predict_new(saved, shard) for shard in shards()]).sort_by("id")
    found = model.predict(sample)
    leads = np.diff(np.sort(found.scores)[:, -2:])[:, 0]
    clearest = descending(leads, 9)
    guessed = Guessed(
        target,
        target.type.outcomes(target.type.read_columns(table)[0]).sum(axis=0).astype(int).tolist(),
        [
            [sample.ids[row] for row in clearest[found.values[clearest] == place][:_TYPICAL_SHOWN]]
            for place in range(len(target.classes))
        ],
    )
    return saved, table, guessed
