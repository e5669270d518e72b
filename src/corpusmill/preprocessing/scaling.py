"""Learns, from training rows, how every raw feature becomes columns of a matrix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.arrays import Column, IntArray, Sparse
from corpusmill.errors import UserError
from corpusmill.features.block import PreprocessingConfig, Transform
from corpusmill.features.feature_set import FeatureSet, column_titles
from corpusmill.features.registry import TABLE_PARTS, block_of
from corpusmill.features.transforms.encodings import Encodings
from corpusmill.features.transforms.unchanged import Dimensions, WholeTexts
from corpusmill.features.transforms.votes import Voters
from corpusmill.features.transforms.weighting import Weights
from corpusmill.preprocessing.matrix import Matrix

# The settings of each part that is in use.
Preprocessing = dict[str, PreprocessingConfig]


@dataclass(frozen=True)
class Scaling:
    # By part, in the order of their columns.
    transforms: dict[str, Transform]

    @property
    def parts(self) -> list[str]:
        return list(self.transforms)

    @property
    def weights(self) -> dict[str, Weights]:
        return {part: each for part, each in self.transforms.items() if isinstance(each, Weights)}

    @property
    def rates(self) -> list[str]:
        """The parts that are relative frequencies."""
        return [part for part, each in self.weights.items() if each.weighting == "frequency"]

    def only(self, parts: Collection[str]) -> "Scaling":
        return Scaling({part: each for part, each in self.transforms.items() if part in parts})

    def updated(self, transforms: Mapping[str, Transform]) -> "Scaling":
        """A copy with these transforms added or replaced. Tables' columns come first."""
        every = {**self.transforms, **transforms}
        return Scaling(dict(sorted(every.items(), key=lambda each: each[0] not in TABLE_PARTS)))

    def apply(self, features: FeatureSet) -> Matrix:
        found = {part: _apply(part, each, features) for part, each in self.transforms.items()}
        columns = {part: each for part, each in found.items() if each is not None}
        nothing = sparse.csr_array((len(features.ids), 0))
        return Matrix(
            next(iter(columns.values()))
            if self.weights and len(columns) == 1
            else sparse.hstack([nothing, *columns.values()], format="csr"),
            {part: each.shape[1] for part, each in columns.items()},
            features.placement,
            {part: texts for part, texts in features.texts.items() if part in self.transforms},
        )

    def names(self, vocabularies: Mapping[str, Column]) -> pa.Table:
        """The `feature` and `block` of each column."""
        by_part = {
            part: vocabularies[part].take(each.columns)
            if isinstance(each, Weights)
            else pa.array(each.names(), pa.string())
            for part, each in self.transforms.items()
        }
        blocks = [pa.repeat(block_of(part).name, len(names)) for part, names in by_part.items()]
        return pa.table(
            {
                "feature": pa.chunked_array(by_part.values(), pa.string()),
                "block": pa.chunked_array(blocks, pa.string()),
            }
        )


def _apply(part: str, transform: Transform, features: FeatureSet) -> Sparse | None:
    match transform:
        case Encodings():
            return transform.apply(features.values[part])
        case Weights():
            return transform.apply(features.terms[part])
        case Dimensions():
            return transform.apply(features.vectors[part])
        case Voters():
            return transform.apply(features.placement) if features.placement else None
        case WholeTexts():
            return None


def learn_scaling(
    features: FeatureSet, training: IntArray, preprocessing: Preprocessing
) -> Scaling:
    learned = {
        part: block_of(part).fit(part, features, training, own)
        for part, own in preprocessing.items()
    }
    return Scaling({}).updated({part: each for part, each in learned.items() if each})


def join_scalings(blocks: Sequence[Scaling]) -> Scaling:
    """One fold's scaling, from that of each block."""
    return Scaling({}).updated({p: each for own in blocks for p, each in own.transforms.items()})


def lenient(preprocessing: Preprocessing, parts: Collection[str]) -> Preprocessing:
    """Some of its parts, for a ranking or a map, which can do without terms."""
    return {
        part: replace(own, is_strict=False) for part, own in preprocessing.items() if part in parts
    }


def check_not_empty(scaling: Scaling) -> None:
    if scaling.parts == [part for part, each in scaling.weights.items() if not len(each.columns)]:
        raise UserError(
            f"The training documents have no {' or '.join(scaling.parts)} to learn from.\n"
            "Check features.use, and look at a document with `corpusmill preview`."
        )


def scaled_table(
    features: FeatureSet, training: IntArray, preprocessing: Preprocessing
) -> pa.Table:
    """The features of tables, such as the declared ones, as the models see them."""
    scaling = learn_scaling(features, training, lenient(preprocessing, TABLE_PARTS))
    names = scaling.names({}).to_pydict()
    titles = column_titles(list(zip(names["block"], names["feature"], strict=True)))
    columns = np.ascontiguousarray(scaling.apply(features).values.toarray().T)
    return pa.table([pa.array(features.ids, pa.string()), *columns], ["id", *titles])
