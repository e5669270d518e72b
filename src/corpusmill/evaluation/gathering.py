"""The table of predictions for the whole corpus."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray, divide
from corpusmill.corpus.columns import SheetColumn
from corpusmill.evaluation.scores import Evaluation
from corpusmill.features.feature_set import FeatureSet
from corpusmill.io.sheets import fold
from corpusmill.models.cross_fitting import CrossFitted
from corpusmill.models.predictions import pool
from corpusmill.models.saved.model import SavedModel
from corpusmill.targets.target import TargetLabels


def predict_new(model: SavedModel, features: FeatureSet) -> pa.Table:
    columns = model.predict(features).columns(model.target)
    return pa.table({"id": pa.array(features.ids, pa.string())} | columns)


@dataclass(frozen=True)
class Scored:
    """Some unlabelled documents, with an array for each target by its name."""

    ids: Column
    # From the saved model, to be read once it is calibrated to the corpus.
    scores: dict[str, FloatArray]
    # From the cross-fitted models.
    expected: dict[str, FloatArray]
    uncertainty: dict[str, FloatArray]


def score_new(
    models: Sequence[SavedModel], cross_fitted: Sequence[CrossFitted], features: FeatureSet
) -> Scored:
    # These hold every model's terms. Finding a term's column is slow, so it is done once for all.
    if shared := next((each.vocabularies for each in cross_fitted if each.vocabularies), None):
        features = features.aligned(shared)
    return Scored(
        pa.array(features.ids, pa.string()),
        {model.target.name: model.predict(features).scores for model in models},
        {each.target.name: each.expect(features) for each in cross_fitted},
        {each.target.name: each.uncertainty(features) for each in cross_fitted},
    )


def read_scored(models: Sequence[SavedModel], scored: Scored) -> pa.Table:
    columns, rows = {"id": scored.ids}, np.arange(len(scored.ids))
    for each in models:
        predictions = each.model.output_model.read(rows, scored.scores[each.target.name])
        columns |= predictions.columns(each.target)
    return pa.table(columns)


def predict_labelled(
    models: Sequence[SavedModel], evaluations: Sequence[Evaluation], features: FeatureSet
) -> pa.Table:
    """Held-out predictions, and the saved model's where a document lacks that target's label."""
    columns = {"id": pa.array(features.ids, pa.string())}
    for model, evaluation in zip(models, evaluations, strict=True):
        rest = np.setdiff1d(np.arange(len(features.ids)), evaluation.unseen.rows)
        new = replace(model.predict(features.take(rest)), rows=rest)
        columns |= pool([evaluation.unseen, new]).columns(model.target)
    return pa.table(columns)


def predict_corpus(
    models: Sequence[SavedModel],
    evaluations: Sequence[Evaluation],
    labelled: FeatureSet,
    scored: Iterable[Scored],
) -> pa.Table:
    """In order of id."""
    rest = (read_scored(models, each) for each in scored)
    table = pa.concat_tables([predict_labelled(models, evaluations, labelled), *rest])
    order = pc.sort_indices(table["id"])
    for place, name in enumerate(table.column_names):  # one at a time, to spare a copy of all
        table = table.set_column(place, name, table[place].take(order))
    return table


def gather_uncertainty(
    cross_fitted: Sequence[CrossFitted],
    given: Sequence[TargetLabels],
    labelled: FeatureSet,
    scored: Iterable[Scored],
) -> pa.Table:
    """In order of id. Each target's column runs up to 1, and is null where there is a label."""
    parts = [(each.ids, each.uncertainty) for each in scored]
    columns = {
        "id": pa.concat_arrays([pa.array(labelled.ids, pa.string()), *(x for x, _ in parts)])
    }
    by_name = {labels.target.name: labels for labels in given}
    for models in cross_fitted:
        labels = by_name[models.target.name]
        name, own = labels.target.name, np.full(len(labelled.ids), np.nan)
        rest = np.flatnonzero([id not in labels.values for id in labelled.ids])
        own[rest] = models.uncertainty(labelled.take(rest))
        values = np.concatenate([own, *(each[name] for _, each in parts)])
        shares = divide(values, np.nanmax(values, initial=0))
        columns[name] = pa.array(shares, mask=np.isnan(values))
    return pa.table(columns).sort_by("id")


def gather(
    tables: Sequence[pa.Table], given: Sequence[TargetLabels], columns: Mapping[str, SheetColumn]
) -> pa.Table:
    """Join tables of the same documents, with each target's given label before its prediction."""
    table = pa.table({name: each[name] for each in tables for name in each.column_names})
    for labels in given:
        name = labels.target.name
        place = table.column_names.index(f"{name}_predicted")
        known = list(labels.values)
        rows = pc.index_in(table["id"], pa.array(known, pa.string()))
        column = labels.target.type.as_labels(labels.truth(known)).take(rows)
        table = table.add_column(place, name, column)
    # A column that the config spells in two ways is still one.
    for name, column in columns.items():
        if fold(name) not in map(fold, table.column_names):
            table = table.append_column(name, _plain(column.as_array(table["id"].to_pylist())))
    return table


def _plain(column: Column) -> Column:
    """As a CSV file had it: a year as 1997, and a list as a|b."""
    if pa.types.is_list(column.type):
        return pc.binary_join(column, "|")
    with suppress(pa.ArrowInvalid):
        return column.cast(pa.int64()) if pa.types.is_floating(column.type) else column
    return column
