"""The table of predictions for the whole corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from corpusmill.evaluation.scores import Evaluation
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.predictions import pool
from corpusmill.models.saved.model import SavedModel
from corpusmill.targets.target import TargetLabels


def predict_new(models: Sequence[SavedModel], features: FeatureSet) -> pa.Table:
    columns = {"id": pa.array(features.ids, pa.string())}
    for model in models:
        columns |= model.predict(features).columns(model.target)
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


def gather(parts: Sequence[pa.Table], given: Sequence[TargetLabels]) -> pa.Table:
    """Join the parts in order of id, with each target's given label before its prediction."""
    table = pa.concat_tables(parts).sort_by("id")
    ids = table["id"].to_pylist()
    for labels in given:
        name = labels.target.name
        values = np.array([labels.values.get(id, np.nan) for id in ids], dtype=float)
        place = table.column_names.index(f"{name}_predicted")
        table = table.add_column(place, name, labels.target.type.as_labels(values))
    return table
