"""The table of every document's passages, with their predictions."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.corpus.document import text_of
from corpusmill.corpus.passages import cut_passages
from corpusmill.features.blocks.dictionaries import DICTIONARIES
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.shard_text import ShardText
from corpusmill.models.passages import PassageModel
from corpusmill.models.saved.model import SavedModel

_SCHEMA = pa.schema({"id": pa.string(), **dict.fromkeys(("passage", "start", "end"), pa.int64())})


def passage_table(
    shards: Iterable[tuple[ShardText, FeatureSet]],
    size: int,
    models: Sequence[PassageModel],
    guessing: Sequence[SavedModel],
) -> pa.Table:
    """In order of id. `guessing` are the models of targets that go by their codebook alone."""
    tables = []
    for text, features in shards:
        table, passages = _spans(text, size), features.by_passage()
        columns = dict(zip(table.column_names, table.columns, strict=True))
        for name, rates in passages.values.get(DICTIONARIES, {}).items():
            columns[f"{DICTIONARIES}.{name}" if name in columns else name] = rates
        for each in models:
            columns |= _predicted(each, passages, table)
        for model in guessing:
            columns |= model.predict(passages).columns(model.target)
        tables.append(pa.table(columns))
    return pa.concat_tables(tables).sort_by([("id", "ascending"), ("passage", "ascending")])


def _spans(text: ShardText, size: int) -> pa.Table:
    rows = [
        dict(zip(_SCHEMA.names, (id, number, *span), strict=True))
        for id, contents in zip(text.ids.to_pylist(), text.contents.all(), strict=True)
        for number, span in enumerate(cut_passages(text_of(contents), size), 1)
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def _predicted(model: PassageModel, passages: FeatureSet, spans: pa.Table) -> dict[str, Column]:
    """A shard's documents are either all labelled, or none is."""
    if not passages.ids or passages.ids[0] not in model.starts:
        return model.model.predict(passages.aligned(model.vocabularies)).columns(model.target)
    rows = np.array([model.starts[id] for id in passages.ids]) + spans["passage"].to_numpy() - 1
    return model.labelled.only(rows).columns(model.target)
