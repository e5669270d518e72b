"""The `columns` block: the sheet's columns that the config names as features."""

import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.config.features import Features
from corpusmill.corpus.columns import SheetColumn
from corpusmill.features.block import Batch, Block, Context, NoSettings, Part, Parts

_TYPES = {"number": pa.float64(), "category": pa.string(), "list": pa.list_(pa.string())}


class ColumnsBlock(Block[NoSettings]):
    name = "columns"
    parts = {"columns": Part("table", 0.1)}
    reads, evidence, family = "sheet", "metadata", "values"
    is_named = is_plain = is_content = True

    def is_auto(self, study: Context) -> bool:
        return bool(study.features.columns)

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        columns = batch.cells.columns.items()
        return {"columns": {name: _typed(column, batch.ids) for name, column in columns}}

    def describe(self, features: Features) -> str:
        return f"its metadata ({', '.join(features.columns)})"


def _typed(column: SheetColumn, ids: list[str]) -> Column:
    values = [column.values.get(id) for id in ids]
    if column.kind == "date":
        return pa.array(values, pa.float64()).cast(pa.int32()).cast(pa.date32())
    return pa.array(values, _TYPES[column.kind])
