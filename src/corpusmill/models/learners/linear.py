"""Linear models with an L2 penalty."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusmill.arrays import FloatArray, Sparse, column_variances, divide
from corpusmill.models.learner import CLASS_WEIGHT, Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.learners.each_label import for_each_label
from corpusmill.models.predictors import Linear
from corpusmill.progress import track

_VALUES_PER_FIT, _MANY_ROWS = 50_000_000, 2000
# Of conjugate gradients, for several labels.
_TOLERANCE, _MOST_STEPS = 0.02, 200


def fit_quietly(estimator: Any, *data: Any) -> Any:
    """A setting that does not converge scores badly and loses, so its warning is of no use."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return estimator.fit(*data)


def liblinear_options(examples: Examples, settings: Settings) -> dict[str, Any]:
    rows, columns = examples.matrix.values.shape
    dual = rows < columns or examples.matrix.values.nnz < rows * columns / 10
    # LIBLINEAR's own tolerances are 0.1 for its dual solvers and 0.01 for the others. With many
    # rows, 0.5 saves a third of the time or more, and cross-validation scores are no lower.
    if dual:
        tolerance = 0.5 if rows > _MANY_ROWS and examples.is_large else 0.1
    else:
        tolerance = 0.01 if rows > _MANY_ROWS else 1e-4
    # On a large text matrix, passes after the first few dozen change under 1% of predictions.
    passes = int(np.clip(_VALUES_PER_FIT // examples.matrix.values.nnz, 30, 1000))
    return {
        "C": settings["C"],
        "max_iter": passes,
        "dual": dual,
        "tol": tolerance,
        "random_state": examples.seed,
    }


def one_against_rest(examples: Examples, fit: Callable[[FloatArray], tuple[Any, float]]) -> Linear:
    """Fit each class's membership. Of two classes, one mirrors the other."""
    members = examples.answers.T
    fits = [fit(member) for member in track(members[1:] if len(members) == 2 else members, "class")]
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
    svm = LinearSVC(**liblinear_options(examples, settings))
    if examples.truth.max() == 1:
        return _classify(svm, examples, settings)
    # One call does the same for every class, and copies the matrix only once.
    fit_quietly(svm, examples.matrix.values, examples.truth, examples.weights(settings))
    return Linear(svm.coef_.T.copy(), svm.intercept_)


def _fit_logistic(examples: Examples, settings: Settings) -> Linear:
    from sklearn.linear_model import LogisticRegression

    estimator = LogisticRegression(solver="liblinear", **liblinear_options(examples, settings))
    return _classify(estimator, examples, settings)


def _fit_ridge(examples: Examples, settings: Settings) -> Linear:
    from sklearn.linear_model import Ridge

    if examples.form == "labels":
        return _ridge_of_all_labels(examples.matrix.values, examples.truth, settings["alpha"])
    return regress(Ridge(alpha=settings["alpha"], solver="lsqr", tol=1e-4), examples)


def _ridge_of_all_labels(values: Sparse, marks: FloatArray, alpha: float) -> Linear:
    """Every label has the same normal equations, so one pass over the matrix serves them all.

    scikit-learn solves them one by one, which takes several times as long.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    single, shape = values.astype(np.float32), (values.shape[1], marks.shape[1])
    # Standardised, a rare label is solved as exactly as a common one.
    shares, spreads = marks.mean(axis=0), marks.std(axis=0)
    wanted = divide(marks - shares, spreads).astype(np.float32)

    def normal(flat: NDArray[np.float32]) -> NDArray[np.float32]:
        scores = single @ flat.reshape(shape)
        return (single.T @ (scores - scores.mean(axis=0))).ravel() + np.float32(alpha) * flat

    system = LinearOperator((shape[0] * shape[1],) * 2, normal, dtype=np.float32)
    found = cg(system, (single.T @ wanted).ravel(), rtol=_TOLERANCE, maxiter=_MOST_STEPS)[0]
    weights = found.reshape(shape) * spreads
    return Linear(weights, shares - values.mean(axis=0) @ weights)


def spread_of(examples: Examples) -> float:
    """The features' total variance, as a power of ten. A penalty is relative to it."""
    return 10.0 ** round(np.log10(column_variances(examples.matrix.values).sum() or 1))


def _costs(*values: float) -> Parameter:
    return Parameter(
        Positive, lambda each, _: [float(f"{c / spread_of(each):.2g}") for c in values], step=10
    )


def _alphas(examples: Examples, _: Settings) -> list[float]:
    alphas = (3, 1) if examples.form == "labels" else (3, 1, 0.3, 0.1)
    return [float(f"{alpha * spread_of(examples):.2g}") for alpha in alphas]


SVM = Learner(
    "a linear support vector machine",
    ("classes", "number", "labels"),
    for_each_label(_fit_svm),
    {"C": _costs(0.1, 1, 10), "class_weight": CLASS_WEIGHT},
)
LOGISTIC = Learner(
    "logistic regression",
    ("classes", "labels"),
    for_each_label(_fit_logistic),
    {"C": _costs(1, 10, 100), "class_weight": CLASS_WEIGHT},
)
RIDGE = Learner(
    "ridge regression",
    ("number", "labels"),
    _fit_ridge,
    {"alpha": Parameter(Positive, _alphas, step=3)},
)
