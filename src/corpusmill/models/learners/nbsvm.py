"""NBSVM: an SVM on term presence, weighted by naive Bayes (Wang and Manning, ACL 2012)."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from corpusmill.arrays import FloatArray, with_values
from corpusmill.models.learner import CLASS_WEIGHT, Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.learners.each_label import for_each_label
from corpusmill.models.learners.linear import fit_quietly, liblinear_options, one_against_rest
from corpusmill.models.predictors import Linear
from corpusmill.preprocessing.association import presence


def log_count_ratios(of_class: FloatArray, of_all: FloatArray, alpha: float) -> FloatArray:
    """From how many documents have each term."""
    inside, outside = alpha + of_class, alpha + of_all - of_class
    return np.log(inside / inside.sum()) - np.log(outside / outside.sum())


def _fit(examples: Examples, settings: Settings) -> Linear:
    from sklearn.svm import LinearSVC

    values, is_term = presence(examples.matrix), ~examples.matrix.is_value
    columns, beta = values.indices.astype(np.intp), settings["beta"]
    documents = np.bincount(columns, minlength=len(is_term))[is_term].astype(float)

    def fit(member: FloatArray) -> tuple[FloatArray, float]:
        ratios = np.ones(len(is_term))
        of_class = values[np.flatnonzero(member)].sum(axis=0)[is_term]
        ratios[is_term] = log_count_ratios(of_class, documents, settings["alpha"])
        weighted = with_values(values, values.data * ratios.take(columns))
        svm = LinearSVC(**liblinear_options(examples, settings))
        weights = fit_quietly(svm, weighted, member, examples.weights(settings)).coef_[0]
        # Trust naive Bayes unless the SVM is sure.
        trust = np.abs(weights[is_term]).mean() if is_term.any() else 0
        mixed = (1 - beta) * trust * is_term + beta * weights
        return mixed * ratios, beta * svm.intercept_[0]

    return replace(one_against_rest(examples, fit), of_presence=True)


NBSVM = Learner(
    "a support vector machine with naive Bayes weights (NBSVM)",
    ("classes", "labels"),
    for_each_label(_fit),
    {
        "C": Parameter(Positive, [0.01, 0.1, 1.0], step=10),
        "alpha": Parameter(Positive, [1.0]),
        "beta": Parameter(Annotated[float, Field(ge=0, le=1)], [0.25]),
        "class_weight": CLASS_WEIGHT,
    },
)
