"""A linear model's weights, in units that a reader can use."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray, column_variances, highest_first
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.transforms.encodings import Encodings
from corpusmill.features.transforms.numbers import Scaled
from corpusmill.features.transforms.weighting import Weights
from corpusmill.models.predictors import Linear
from corpusmill.models.saved.model import Member, SavedModel
from corpusmill.preprocessing.scaling import Scaling

_SCHEMA = pa.schema(
    [
        *(
            (name, pa.string())
            for name in ("feature", "block", "model", "class", "transform", "per")
        ),
        ("coefficient", pa.float64()),
        ("importance", pa.float64()),
    ]
)
_PER = {
    "count": "mention",
    "binary": "presence",
    "frequency": "unit of relative frequency",
    "tfidf": "unit of tf-idf",
    "idf": "unit of tf-idf",
    "tfidf_log2": "mention",
}
_MOST_PER_CLASS = 5000


def coefficient_table(model: SavedModel, features: FeatureSet) -> pa.Table:
    """The weights that are not 0, of the model or of each of a stack's members that is linear.

    Importance is the change in the score for one standard deviation of the feature.
    """
    features = features.aligned(model.vocabularies)
    parts = [part for member in model.model.members for part in _weights(member, model, features)]
    return pa.concat_tables([_SCHEMA.empty_table(), *parts])


def _weights(member: Member, model: SavedModel, features: FeatureSet) -> Iterator[pa.Table]:
    predictor, preparation, coding = (
        member.fitted.predictor,
        member.preparation,
        member.fitted.coding,
    )
    if not isinstance(predictor, Linear) or (preparation.reduction and predictor.of_presence):
        return
    scaled = preparation.scaling.apply(features)
    kept, matrix = scaled.positions(preparation.kept), scaled.keep(preparation.kept)
    units, factors = _units(preparation.scaling, of_presence=predictor.of_presence)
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
        weights = weights - weights.mean(axis=1, keepdims=True)  # only differences matter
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
            columns[title] = pa.array([text] * len(top), pa.string())
        columns |= {"coefficient": (own * factors[kept])[top], "importance": importance[top]}
        yield pa.table(columns, schema=_SCHEMA)


def _units(scaling: Scaling, *, of_presence: bool) -> tuple[list[str], FloatArray]:
    """What each column's coefficient is per, and the factor that undoes the column's scaling."""
    units: list[str] = []
    factors: list[float] = []
    for transform in scaling.transforms.values():
        if isinstance(transform, Encodings):
            for name, encoding in transform.features.items():
                first, width = len(units), len(encoding.names(name))
                units += ["presence"] * width
                factors += [1.0] * width
                if isinstance(encoding, Scaled):
                    units[first] = "doubling" if encoding.log else "unit"
                    factors[first] = (np.log(2) if encoding.log else 1) / encoding.spread
        elif isinstance(transform, Weights):
            width, weighting = len(transform.columns), transform.weighting
            units += ["presence" if of_presence else _PER[weighting]] * width
            is_linear = weighting == "tfidf_log2" and not of_presence
            factors += transform.idf.tolist() if is_linear else [1.0] * width
        else:
            units += ["unit"] * len(transform.names())
            factors += [1.0] * len(transform.names())
    return units, np.array(factors)
