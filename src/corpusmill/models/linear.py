"""Linear models with an L2 penalty."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.models.learner import CLASS_WEIGHT, Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.predictors import Linear


def fit_quietly(estimator: Any, *data: Any) -> Any:
    """A setting that does not converge scores badly and loses, so its warning is of no use."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return estimator.fit(*data)


def liblinear_options(examples: Examples, settings: Settings) -> dict[str, Any]:
    rows, columns = examples.matrix.values.shape
    dual = rows < columns
    # 0.1 is LIBLINEAR's own tolerance for its dual solvers.
    tolerance = 0.1 if dual else 1e-4
    return {"C": settings["C"], "dual": dual, "tol": tolerance, "random_state": examples.seed}


def one_against_rest(examples: Examples, fit: Callable[[FloatArray], tuple[Any, float]]) -> Linear:
    """Fit each class's membership. Of two classes, one mirrors the other."""
    members = examples.answers.T
    fits = [fit(member) for member in (members[1:] if len(members) == 2 else members)]
    if len(members) == 2:
        fits.insert(0, (-fits[0][0], -fits[0][1]))
    return Linear(np.column_stack([each[0] for each in fits]), np.array([each[1] for each in fits]))


def _classify(estimator: Any, examples: Examples, settings: Settings) -> Linear:
    def fit(member: FloatArray) -> tuple[FloatArray, float]:
        fit_quietly(estimator, examples.matrix.values, member, examples.weights(settings))
        return estimator.coef_[0].copy(), estimator.intercept_[0]

    return one_against_rest(examples, fit)


def regress(estimator: Any, examples: Examples) -> Linear:
    """Fit a standardised target, so that one grid suits dollars and stars alike."""
    centre, spread = examples.truth.mean(), examples.truth.std()
    fit_quietly(estimator, examples.matrix.values, (examples.truth - centre) / spread)
    intercept = np.ravel(estimator.intercept_) * spread + centre
    return Linear(estimator.coef_[:, None] * spread, intercept)


def _fit_svm(examples: Examples, settings: Settings) -> Linear:
    from sklearn.svm import LinearSVC, LinearSVR

    if examples.form == "number":
        return regress(LinearSVR(C=settings["C"], tol=0.01, random_state=examples.seed), examples)
    return _classify(LinearSVC(**liblinear_options(examples, settings)), examples, settings)


def _fit_logistic(examples: Examples, settings: Settings) -> Linear:
    from sklearn.linear_model import LogisticRegression

    estimator = LogisticRegression(solver="liblinear", **liblinear_options(examples, settings))
    return _classify(estimator, examples, settings)


def _fit_ridge(examples: Examples, settings: Settings) -> Linear:
    from sklearn.linear_model import Ridge

    return regress(Ridge(alpha=settings["alpha"], solver="lsqr", tol=1e-5), examples)


SVM = Learner(
    "a linear support vector machine",
    ("classes", "number"),
    _fit_svm,
    {"C": Parameter(Positive, [0.1, 1.0, 10.0], step=10), "class_weight": CLASS_WEIGHT},
)
LOGISTIC = Learner(
    "logistic regression",
    ("classes",),
    _fit_logistic,
    {"C": Parameter(Positive, [1.0, 10.0, 100.0], step=10), "class_weight": CLASS_WEIGHT},
)
RIDGE = Learner(
    "ridge regression",
    ("number",),
    _fit_ridge,
    {"alpha": Parameter(Positive, [10.0, 3.0, 1.0, 0.3, 0.1], step=3)},
)
