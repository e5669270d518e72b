"""The guess that ignores the documents."""

import numpy as np

from corpusmill.models.learner import Examples, Learner, Settings
from corpusmill.models.predictors import Constant
from corpusmill.targets.metrics import ERRORS


def _fit(examples: Examples, _: Settings) -> Constant:
    if examples.form == "labels":
        return Constant(examples.truth.mean(axis=0))
    typical = np.median(examples.truth) if examples.metric == "mae" else examples.truth.mean()
    if examples.form == "number":
        return Constant(np.array([typical]))
    if examples.metric in ERRORS:  # on a scale, the middle errs less than the commonest class
        return Constant(-np.abs(np.arange(examples.truth.max() + 1) - typical))
    return Constant(np.log(examples.answers.mean(axis=0)))


BASELINE = Learner("the baseline", ("classes", "number", "labels"), _fit, takes=())
