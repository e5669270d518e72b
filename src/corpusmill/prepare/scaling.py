"""Learns, from training rows, how every raw feature becomes columns of a matrix."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
import pyarrow as pa
from pydantic import Field
from scipy import sparse

from corpusmill.arrays import Column, IntArray
from corpusmill.config.declared import Declared
from corpusmill.config.features import Pruning
from corpusmill.config.section import Scale
from corpusmill.errors import UserError
from corpusmill.features.blocks import block_of
from corpusmill.features.feature_set import FeatureSet, column_titles
from corpusmill.features.transforms.categories import OneHot, is_categorical, learn_levels
from corpusmill.features.transforms.numbers import (
    Binned,
    Scaled,
    as_numbers,
    learn_bins,
    learn_scale,
)
from corpusmill.features.transforms.votes import Voters
from corpusmill.features.transforms.weighting import Weights, learn_neighbour_weights, learn_weights
from corpusmill.prepare.matrix import Matrix

Encoding = Annotated[Scaled | Binned | OneHot, Field(discriminator="kind")]


@dataclass(frozen=True)
class Recipe:
    """The config's say in scaling."""

    blocks: list[str]
    scale: Scale = "auto"
    declared: dict[str, Declared] = field(default_factory=dict)
    pruning: dict[str, Pruning] = field(default_factory=dict)
    # Whether it is a mistake for the settings to leave no word. A model needs some; a map does not.
    is_strict: bool = True


@dataclass(frozen=True)
class Scaling:
    encodings: dict[str, dict[str, Encoding]]
    weights: dict[str, Weights]
    voters: Voters | None = None

    @property
    def blocks(self) -> list[str]:
        return [*self.encodings, *(["votes"] if self.voters else []), *self.weights]

    @property
    def rates(self) -> list[str]:
        """The blocks of relative frequencies."""
        return [block for block, each in self.weights.items() if each.weighting == "frequency"]

    def only(self, blocks: Collection[str]) -> "Scaling":
        return Scaling(
            {block: each for block, each in self.encodings.items() if block in blocks},
            {block: each for block, each in self.weights.items() if block in blocks},
            self.voters if "votes" in blocks else None,
        )

    def apply(self, features: FeatureSet) -> Matrix:
        parts, widths = [sparse.csr_array((len(features.ids), 0))], {}
        for block, encodings in self.encodings.items():
            columns = features.values[block]
            encoded = [encoding.apply(columns[name]) for name, encoding in encodings.items()]
            widths[block] = sum(part.shape[1] for part in encoded)
            parts += encoded
        if self.voters and features.placement:
            parts.append(self.voters.apply(features.placement))
            widths["votes"] = parts[-1].shape[1]
        parts = [sparse.hstack(parts, format="csr", dtype=float)]
        for block, weights in self.weights.items():
            parts.append(weights.apply(features.terms[block]))
            widths[block] = parts[-1].shape[1]
        return Matrix(sparse.hstack(parts, format="csr"), widths, features.placement)

    def names(self, vocabularies: Mapping[str, Column]) -> pa.Table:
        """The `feature` and `block` of each column."""
        by_block = {
            block: [column for name, each in encodings.items() for column in each.names(name)]
            for block, encodings in self.encodings.items()
        } | ({"votes": self.voters.names()} if self.voters else {})
        by_block = {block: pa.array(names, pa.string()) for block, names in by_block.items()}
        for block, weights in self.weights.items():
            by_block[block] = vocabularies[block].take(weights.columns)
        blocks = [pa.repeat(block_of(block), len(names)) for block, names in by_block.items()]
        return pa.table(
            {
                "feature": pa.chunked_array(by_block.values(), pa.string()),
                "block": pa.chunked_array(blocks, pa.string()),
            }
        )


def learn_scaling(features: FeatureSet, training: IntArray, recipe: Recipe) -> Scaling:
    encodings = {
        block: {
            name: _learn_encoding(
                column.take(training), recipe, name if block == "declared" else ""
            )
            for name, column in features.values[block].items()
        }
        for block in recipe.blocks
        if block in features.values
    }
    weights = {
        block: learn_weights(
            features.terms[block].counts[training],
            pruning,
            strict=recipe.is_strict and block == "words",
        )
        for block, pruning in recipe.pruning.items()
        if block in recipe.blocks
    }
    if "neighbours" in recipe.blocks:
        averaged, own = (features.terms[block].take(training) for block in ("neighbours", "words"))
        weights["neighbours"] = learn_neighbour_weights(averaged, own)
    if (
        recipe.is_strict
        and not encodings
        and not any(len(each.columns) for each in weights.values())
    ):
        raise UserError(
            f"The training documents have no {' or '.join(recipe.blocks)} to learn from.\n"
            "Check features.use, and look at a document with `corpusmill preview`."
        )
    return Scaling(encodings, weights)


def scaled_table(features: FeatureSet, training: IntArray, recipe: Recipe) -> pa.Table:
    """The declared, sheet and statistics features as the models see them."""
    blocks = [block for block in recipe.blocks if block in features.values]
    ids = pa.array(features.ids, pa.string())
    if not blocks:
        return pa.table({"id": ids})
    scaling = learn_scaling(features, training, replace(recipe, blocks=blocks))
    names = scaling.names({}).to_pydict()
    titles = column_titles(list(zip(names["block"], names["feature"], strict=True)))
    columns = np.ascontiguousarray(scaling.apply(features).values.toarray().T)
    return pa.table([ids, *columns], ["id", *titles])


def _learn_encoding(column: Column, recipe: Recipe, declared_name: str) -> Encoding:
    if is_categorical(column):
        return learn_levels(column)
    own = recipe.declared.get(declared_name)
    if own and own.bins:
        return learn_bins(as_numbers(column), own.bins)
    scale = "none" if pa.types.is_boolean(column.type) else (own and own.scale) or recipe.scale
    return learn_scale(as_numbers(column), scale)
