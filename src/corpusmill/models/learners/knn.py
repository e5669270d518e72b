"""k nearest neighbours."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated

from pydantic import Field, PositiveInt

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.models.learner import Examples, Learner, Parameter, Settings
from corpusmill.models.predictors import Neighbours
from corpusmill.preprocessing.matrix import Matrix


def _weight(examples: Examples, settings: Settings) -> float:
    """How much the other features count beside the terms; 1 unless there are both."""
    is_value = examples.matrix.is_value
    if is_value.all() or not is_value.any():
        return 1.0
    # The cosine shrinks the terms to length 1, so the other features must shrink by as much.
    squares = examples.matrix.values.data[~is_value[examples.matrix.values.indices]] ** 2
    return float(settings["value_weight"] * len(examples.truth) / (squares.sum() or 1))


def _fit(examples: Examples, settings: Settings) -> Neighbours:
    weight = _weight(examples, settings)
    return Neighbours(examples.matrix, examples.answers, settings["n_neighbors"], weight)


def _sweep(examples: Examples, held: Matrix, tried: Sequence[Settings]) -> Iterator[FloatArray]:
    most = max(settings["n_neighbors"] for settings in tried)

    @cache
    def nearest(weight: float) -> IntArray:
        return Neighbours(examples.matrix, examples.answers, most, weight).nearest(held)

    for settings in tried:
        yield _fit(examples, settings).vote(nearest(_weight(examples, settings)))


KNN = Learner(
    "k nearest neighbours",
    ("classes", "number", "labels"),
    _fit,
    {
        "n_neighbors": Parameter(PositiveInt, [45, 25, 15, 9, 5, 3, 1], step=2),
        "value_weight": Parameter(Annotated[float, Field(ge=0)], [0.0, 1.0]),
    },
    _sweep,
)
