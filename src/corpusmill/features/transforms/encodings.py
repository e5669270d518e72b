"""Turns a table of named features into columns of numbers."""

from dataclasses import dataclass
from typing import Annotated, Literal

import pyarrow as pa
from pydantic import Field
from scipy import sparse

from corpusmill.arrays import Column, IntArray, Sparse
from corpusmill.config.declared import Declared
from corpusmill.config.section import Scale
from corpusmill.features.feature_set import Table
from corpusmill.features.transforms.categories import OneHot, is_categorical, learn_levels
from corpusmill.features.transforms.numbers import (
    Binned,
    Scaled,
    as_numbers,
    learn_bins,
    learn_scale,
)

Encoding = Annotated[Scaled | Binned | OneHot, Field(discriminator="kind")]


@dataclass(frozen=True)
class Encodings:
    features: dict[str, Encoding]
    kind: Literal["encodings"] = "encodings"

    def names(self) -> list[str]:
        return [column for name, each in self.features.items() for column in each.names(name)]

    def apply(self, table: Table) -> Sparse:
        columns = [encoding.apply(table[name]) for name, encoding in self.features.items()]
        return sparse.hstack(columns, format="csr", dtype=float)


def learn_encodings(
    table: Table, training: IntArray, scale: Scale, declared: dict[str, Declared]
) -> Encodings:
    """A `declared` feature may have bins or a scale of its own."""
    return Encodings(
        {name: _learn(own.take(training), scale, declared.get(name)) for name, own in table.items()}
    )


def _learn(column: Column, scale: Scale, own: Declared | None) -> Encoding:
    if is_categorical(column):
        return learn_levels(column)
    if own and own.bins:
        return learn_bins(as_numbers(column), own.bins)
    is_boolean = pa.types.is_boolean(column.type)
    return learn_scale(as_numbers(column), "none" if is_boolean else (own and own.scale) or scale)
