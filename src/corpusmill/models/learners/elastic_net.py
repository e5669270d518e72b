"""The lasso and the elastic net: linear regression in which most weights are 0."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from corpusmill.arrays import FloatArray
from corpusmill.models.learner import Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.predictors import Linear
from corpusmill.preprocessing.lasso import NetPath, entry_alphas
from corpusmill.preprocessing.matrix import Matrix


def _standardised(examples: Examples) -> FloatArray:
    return (examples.truth - examples.truth.mean()) / (examples.truth.std() or 1)


def _alphas(examples: Examples, settings: Settings) -> list[float]:
    """Penalties to try: from where the first term gets a weight, to well past the thousandth."""
    matrix = examples.matrix
    terms = np.flatnonzero(~matrix.is_value)
    values = matrix.values[:, terms] if len(terms) else matrix.values
    entries = np.sort(entry_alphas(values, _standardised(examples)))[::-1] / settings.get(
        "l1_ratio", 1.0
    )
    entries = entries[entries > 0][:1000] if entries.any() else np.ones(1)
    lowest = min(entries[0] / 30, entries[-1] / 10)
    return [float(f"{alpha:.2g}") for alpha in np.geomspace(entries[0], lowest, 10)]


def _path(examples: Examples, tried: Sequence[Settings]) -> Iterator[Linear]:
    centre, spread = examples.truth.mean(), examples.truth.std()
    path = NetPath(examples.matrix.values, _standardised(examples))
    for settings in tried:
        path.solve(settings["alpha"], settings.get("l1_ratio", 1.0))
        yield Linear(path.weights[:, None] * spread, np.array([path.intercept * spread + centre]))


def _fit(examples: Examples, settings: Settings) -> Linear:
    approach = [settings | {"alpha": settings["alpha"] * factor} for factor in (8, 4, 2, 1)]
    return list(_path(examples, approach))[-1]


def _sweep(examples: Examples, held: Matrix, tried: Sequence[Settings]) -> Iterator[FloatArray]:
    return (model.scores(held) for model in _path(examples, tried))


_ALPHA = Parameter(Positive, _alphas, step=2)
LASSO = Learner("the lasso", ("number",), _fit, {"alpha": _ALPHA}, _sweep)
ELASTIC_NET = Learner(
    "the elastic net",
    ("number",),
    _fit,
    {"l1_ratio": Parameter(Annotated[float, Field(gt=0, le=1)], [0.9, 0.5]), "alpha": _ALPHA},
    _sweep,
)
