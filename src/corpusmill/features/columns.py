"""The blocks that come from the label sheet: `columns` and `url`."""

from dataclasses import replace

import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.corpus.columns import SheetCells, SheetColumn
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.url import count_urls

_TYPES = {"number": pa.float64(), "category": pa.string(), "list": pa.list_(pa.string())}


def with_cells(features: FeatureSet, cells: SheetCells) -> FeatureSet:
    typed = {name: _typed(column, features.ids) for name, column in cells.columns.items()}
    if cells.urls is not None:
        urls = count_urls([cells.urls.get(id, "") for id in features.ids])
        features = replace(features, terms=features.terms | {"url": urls})
    return features.with_values("columns", typed)


def _typed(column: SheetColumn, ids: list[str]) -> Column:
    values = [column.values.get(id) for id in ids]
    if column.kind == "date":
        return pa.array(values, pa.float64()).cast(pa.int32()).cast(pa.date32())
    return pa.array(values, _TYPES[column.kind])
