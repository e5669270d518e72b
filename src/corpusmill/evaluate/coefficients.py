"""A linear model's weights, in units that a reader can use."""

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray, with_values
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.predictors import Linear
from corpusmill.models.saved import SavedModel
from corpusmill.prepare.numbers import Scaled
from corpusmill.prepare.scaling import Scaling

_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("feature", "block", "class", "per")),
        ("coefficient", pa.float64()),
        ("importance", pa.float64()),
    ]
)
_PER = {
    "count": "mention",
    "binary": "presence",
    "frequency": "unit of relative frequency",
    "tfidf": "unit of tf-idf",
    "tfidf_log2": "mention",
}
_MOST_PER_CLASS = 10_000


def coefficient_table(model: SavedModel, features: FeatureSet) -> pa.Table:
    """The weights that are not 0, the most important first. Empty if the model is not linear.

    Importance is the change in the score for one standard deviation of the feature.
    """
    predictor, preparation = model.fitted.predictor, model.preparation
    if not isinstance(predictor, Linear):
        return _SCHEMA.empty_table()
    names = preparation.scaling.names(model.vocabularies)
    units, factors = _units(preparation.scaling)
    names = names.append_column("per", pa.array(units, pa.string()))
    if preparation.columns is not None:
        names, factors = names.take(preparation.columns), factors[preparation.columns]
    values = model.matrix(features).values
    variance = with_values(values, values.data**2).mean(axis=0) - values.mean(axis=0) ** 2
    weights, classes = predictor.weights, [None]
    if model.fitted.width > 1:
        # Only differences between the classes' scores matter.
        weights = weights - weights.mean(axis=1, keepdims=True)
        classes = [model.target.classes[place] for place in model.fitted.present]
    parts = []
    for name, own in zip(classes, weights.T, strict=True):
        importance = np.abs(own) * np.sqrt(np.maximum(variance, 0))
        top = np.argsort(-importance, kind="stable")[
            : min(_MOST_PER_CLASS, np.count_nonzero(importance))
        ]
        columns = dict(zip(names.column_names, names.take(top).columns, strict=True))
        columns["class"] = pa.array([name] * len(top), pa.string())
        columns |= {"coefficient": (own * factors)[top], "importance": importance[top]}
        parts.append(pa.table(columns, schema=_SCHEMA))
    return pa.concat_tables(parts)


def _units(scaling: Scaling) -> tuple[list[str], FloatArray]:
    """What each column's coefficient is per, and the factor that undoes the column's scaling."""
    units: list[str] = []
    factors: list[float] = []
    for encodings in scaling.encodings.values():
        for name, encoding in encodings.items():
            first, width = len(units), len(encoding.names(name))
            units += ["presence"] * width
            factors += [1.0] * width
            if isinstance(encoding, Scaled):
                units[first] = "doubling" if encoding.log else "unit"
                factors[first] = (np.log(2) if encoding.log else 1) / encoding.spread
    for weights in scaling.weights.values():
        units += [_PER[weights.weighting]] * len(weights.columns)
        is_linear = weights.weighting == "tfidf_log2"
        factors += weights.idf.tolist() if is_linear else [1.0] * len(weights.columns)
    return units, np.array(factors)
