"""The table of predictions for the whole corpus."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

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

    ids: list[str]
    # From the saved model, to be read once it is calibrated to the corpus.
    scores: dict[str, FloatArray]
    # From the cross-fitted models.
    expected: dict[str, FloatArray]
    uncertainty: dict[str, FloatArray]


def score_new(
    models: Sequence[SavedModel], cross_fitted: Sequence[CrossFitted], features: FeatureSet
) -> Scored:
    folds = (fold for each in cross_fitted for fold in (*each.folds, each.without_test) if fold)
    used = [each.vocabularies for each in models] + [each.vocabularies for each in folds]
    # Putting the terms in order is most of the cost of aligning, so it is done once for all.
    features = features.aligned(_union(used))
    return Scored(
        features.ids,
        {model.target.name: model.predict(features).scores for model in models},
        {each.target.name: each.expect(features) for each in cross_fitted},
        {each.target.name: each.uncertainty(features) for each in cross_fitted},
    )


def _union(vocabularies: Sequence[Mapping[str, Column]]) -> dict[str, Column]:
    return {
        part: pa.chunked_array([own[part] for own in vocabularies if part in own]).unique().sort()
        for part in dict.fromkeys(chain.from_iterable(vocabularies))
    }


def read_scored(models: Sequence[SavedModel], scored: Scored) -> pa.Table:
    columns, rows = {"id": pa.array(scored.ids, pa.string())}, np.arange(len(scored.ids))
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
    scored: Sequence[Scored],
) -> pa.Table:
    """In order of id."""
    rest = (read_scored(models, each) for each in scored)
    return pa.concat_tables([predict_labelled(models, evaluations, labelled), *rest]).sort_by("id")


def gather_uncertainty(
    cross_fitted: Sequence[CrossFitted],
    given: Sequence[TargetLabels],
    labelled: FeatureSet,
    scored: Sequence[Scored],
) -> pa.Table:
    """In order of id. Each target's column runs up to 1, and is null where there is a label."""
    ids = labelled.ids + [id for each in scored for id in each.ids]
    columns = {"id": pa.array(ids, pa.string())}
    by_name = {labels.target.name: labels for labels in given}
    for models in cross_fitted:
        labels = by_name[models.target.name]
        name, own = labels.target.name, np.full(len(labelled.ids), np.nan)
        rest = np.flatnonzero([id not in labels.values for id in labelled.ids])
        own[rest] = models.uncertainty(labelled.take(rest))
        values = np.concatenate([own, *(each.uncertainty[name] for each in scored)])
        shares = divide(values, np.nanmax(values, initial=0))
        columns[name] = pa.array(shares, mask=np.isnan(values))
    return pa.table(columns).sort_by("id")


def gather(
    tables: Sequence[pa.Table], given: Sequence[TargetLabels], columns: Mapping[str, SheetColumn]
) -> pa.Table:
    """Join tables of the same documents, with each target's given label before its prediction."""
    table = pa.table({name: each[name] for each in tables for name in each.column_names})
    ids = table["id"].to_pylist()
    for labels in given:
        name = labels.target.name
        place = table.column_names.index(f"{name}_predicted")
        table = table.add_column(place, name, labels.target.type.as_labels(labels.truth(ids)))
    # A column that the config spells in two ways is still one.
    for name, column in columns.items():
        if fold(name) not in map(fold, table.column_names):
            table = table.append_column(name, _plain(column.as_array(ids)))
    return table


def _plain(column: Column) -> Column:
    """As a CSV file had it: a year as 1997, and a list as a|b."""
    if pa.types.is_list(column.type):
        return pc.binary_join(column, "|")
    with suppress(pa.ArrowInvalid):
        return column.cast(pa.int64()) if pa.types.is_floating(column.type) else column
    return column
