"""Lets a learner of rival classes take several labels, as a yes-or-no problem for each."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corpusmill.models.learner import Examples, Settings
from corpusmill.models.predictors import Constant, EachLabel, Linear, Predictor, Trees

# A label that all training documents have, or none, gets the score of a clear case.
_CLEAR = 2.0
_YES_LESS_NO = np.array([[-1.0], [1.0]])


def for_each_label(
    fit: Callable[[Examples, Settings], Linear | Trees],
) -> Callable[[Examples, Settings], Predictor]:
    def fit_any(examples: Examples, settings: Settings) -> Predictor:
        if examples.form != "labels":
            return fit(examples, settings)
        return _joined(
            [
                _as_one_score(fit(replace(examples, truth=marks, form="classes"), settings))
                if np.ptp(marks)
                else Constant(np.array([_CLEAR if marks[0] else -_CLEAR]))
                for marks in examples.truth.T.copy()
            ]
        )

    return fit_any


def _as_one_score(model: Linear | Trees) -> Linear | Trees:
    if isinstance(model, Trees):
        return replace(model, values=model.values @ _YES_LESS_NO)
    weights, intercepts = model.weights @ _YES_LESS_NO, model.intercepts @ _YES_LESS_NO
    return replace(model, weights=weights, intercepts=intercepts)


def _joined(models: list[Constant | Linear | Trees]) -> Linear | EachLabel:
    """Linear models become one, whose weights can be listed like any other's."""
    linear = {place: each for place, each in enumerate(models) if isinstance(each, Linear)}
    others = [each for each in models if not isinstance(each, Linear)]
    if not linear:
        return EachLabel(others)
    first = next(iter(linear.values()))
    weights, intercepts = np.zeros((len(first.weights), len(models))), np.zeros(len(models))
    for place, each in enumerate(models):
        if isinstance(each, Linear):
            weights[:, place], intercepts[place] = each.weights[:, 0], each.intercepts[0]
        else:
            intercepts[place] = each.values[0]
    return Linear(weights, intercepts, first.of_presence)
