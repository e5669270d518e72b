"""A linear model's weights, in units that a reader can use."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa

from corpusmill.analysis.effects import find_effects, units_of
from corpusmill.arrays import FloatArray, column_variances, descending, highest_first
from corpusmill.features.registry import PARTS
from corpusmill.models.fitting import Member
from corpusmill.models.predictors import Linear
from corpusmill.models.saved.model import SavedModel
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.scaling import join_scalings
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track

_SCHEMA = pa.schema(
    [
        *(
            (name, pa.string())
            for name in ("feature", "block", "model", "class", "transform", "per")
        ),
        ("coefficient", pa.float64()),
        ("weight", pa.float64()),
        ("importance", pa.float64()),
    ]
)
_MOST_PER_CLASS = 5000


def coefficient_table(model: SavedModel, task: Task) -> pa.Table:
    """The weights that are not 0, of the model or of each of a stack's members that is linear.

    Importance is the change in the score for one standard deviation of the feature. A penalty
    shrinks the weights, so for a number the coefficient is not the weight: see `effects.py`.
    """
    features, members = task.features.aligned(model.vocabularies), model.model.members
    parts: list[pa.Table] = []
    for _, alike in groupby(track(members, "member"), lambda each: each.parts):
        scaled: Matrix | None = None
        for member in filter(partial(_has_weights, model=model), alike):
            scaled = scaled or member.preparation.scaling.apply(features)
            parts += _weights(member, model, scaled)
    table = pa.concat_tables([_SCHEMA.empty_table(), *parts])
    if not len(table) or members[0].fitted.coding.width > 1:
        return table
    keys = list(zip(table["block"].to_pylist(), table["feature"].to_pylist(), strict=True))
    ranked = [keys[row] for row in descending(_standing(table), 12)]
    scaling = join_scalings([member.preparation.scaling for member in members])
    effects = find_effects(ranked, scaling, features, task.truth)
    found = [effects.get(key, (None, None)) for key in keys]
    for place, name in enumerate(("coefficient", "per")):
        column = pa.array([each[place] for each in found], _SCHEMA.field(name).type)
        table = table.set_column(_SCHEMA.get_field_index(name), name, column)
    return table


def _standing(table: pa.Table) -> FloatArray:
    """Each row's importance beside its own model's highest, since members differ in scale."""
    models = np.unique(table["model"].to_pylist(), return_inverse=True)[1]
    importance, highest = table["importance"].to_numpy(), np.zeros(models.max() + 1)
    np.maximum.at(highest, models, importance)
    return importance / highest[models]


def _has_weights(member: Member, model: SavedModel) -> bool:
    predictor = member.fitted.predictor
    if not isinstance(predictor, Linear) or (
        member.preparation.reduction and predictor.of_presence
    ):
        return False
    return not (
        all(PARTS[part].kind == "vectors" for part in member.parts) and model.model.combiner
    )


def _weights(member: Member, model: SavedModel, scaled: Matrix) -> Iterator[pa.Table]:
    predictor, preparation, coding = (
        member.fitted.predictor,
        member.preparation,
        member.fitted.coding,
    )
    assert isinstance(predictor, Linear)
    kept, matrix = scaled.positions(preparation.kept), scaled.keep(preparation.kept)
    units, factors = units_of(preparation.scaling, of_presence=predictor.of_presence)
    names = preparation.scaling.names(model.vocabularies)
    names = names.append_column("per", pa.array(units, pa.string())).take(kept)
    weights = predictor.weights
    if preparation.reduction:
        weights = preparation.reduction.loadings @ weights
    if preparation.balance:
        is_scaled = matrix.is_value | (not predictor.of_presence)
        weights = weights * np.where(is_scaled, preparation.balance.factors, 1)[:, None]
    classes: Sequence[str | None] = [None]
    if coding.width > 1:
        if model.target.type.is_exclusive:  # then only differences matter
            weights = weights - weights.mean(axis=1, keepdims=True)
        classes = [model.target.classes[place] for place in coding.present]
    spreads = np.sqrt(column_variances(predictor.values(matrix)))
    for name, own in zip(classes, weights.T, strict=True):
        importance = np.abs(own) * spreads
        top = highest_first(importance, _MOST_PER_CLASS)
        columns = dict(zip(names.column_names, names.take(top).columns, strict=True))
        for title, text in (
            ("model", member.name),
            ("class", name),
            ("transform", coding.transform),
        ):
            columns[title] = pa.repeat(pa.scalar(text, pa.string()), len(top))
        columns |= dict.fromkeys(("coefficient", "weight"), (own * factors[kept])[top])
        columns |= {"importance": importance[top]}
        yield pa.table(columns, schema=_SCHEMA)
