"""The `columns` block: the sheet's columns that the config names as features."""

from corpusmill.config.features import Features
from corpusmill.features.block import Batch, Block, Context, NoSettings, Part, Parts


class ColumnsBlock(Block[NoSettings]):
    name = "columns"
    parts = {"columns": Part("table", 0.1)}
    reads, evidence, family = "sheet", "metadata", "values"
    is_named = is_plain = is_content = True

    def is_auto(self, study: Context) -> bool:
        return bool(study.features.columns)

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        columns = batch.cells.columns.items()
        return {"columns": {name: column.as_array(batch.ids) for name, column in columns}}

    def describe(self, features: Features) -> str:
        return f"its metadata ({', '.join(features.columns)})"
