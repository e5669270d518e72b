"""Multinomial naive Bayes."""

import numpy as np

from corpusmill.arrays import column_totals
from corpusmill.models.learner import CLASS_WEIGHT, Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.learners.each_label import for_each_label
from corpusmill.models.predictors import Linear


def _fit(examples: Examples, settings: Settings) -> Linear:
    values = examples.matrix.values
    member = examples.answers * examples.weights(settings)[:, None]
    # Some scalings give negative values. Raising such a column to start at 0 makes it a count.
    lowest = np.zeros(values.shape[1])
    negative = values.data < 0
    np.minimum.at(lowest, values.indices[negative], values.data[negative])
    counts = column_totals(member, values).T - np.outer(lowest, member.sum(axis=0))
    smoothed = np.maximum(counts, 0) + settings["alpha"]
    weights = np.log(smoothed / smoothed.sum(axis=0))
    return Linear(weights, np.log(member.sum(axis=0) / member.sum()) - lowest @ weights)


NAIVE_BAYES = Learner(
    "multinomial naive Bayes",
    ("classes", "labels"),
    for_each_label(_fit),
    {"alpha": Parameter(Positive, [1.0, 0.1, 0.01], step=10), "class_weight": CLASS_WEIGHT},
    is_balanced=False,
)
