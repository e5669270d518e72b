"""The `columns` block: cells of the label sheet."""

from collections.abc import Mapping

import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.corpus.columns import SheetColumn
from corpusmill.features.feature_set import FeatureSet

_TYPES = {"number": pa.float64(), "category": pa.string(), "list": pa.list_(pa.string())}


def with_columns(features: FeatureSet, columns: Mapping[str, SheetColumn]) -> FeatureSet:
    typed = {name: _typed(column, features.ids) for name, column in columns.items()}
    return features.with_values("columns", typed)


def _typed(column: SheetColumn, ids: list[str]) -> Column:
    values = [column.values.get(id) for id in ids]
    if column.kind == "date":
        return pa.array(values, pa.float64()).cast(pa.int32()).cast(pa.date32())
    return pa.array(values, _TYPES[column.kind])
