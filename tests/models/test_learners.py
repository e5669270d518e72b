import numpy as np
import pytest
from builders import matrix_of
from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree

from corpusmill.models.candidates import ModelPlan, grid
from corpusmill.models.learner import Examples
from corpusmill.models.learners.ensembles import boosting_as_arrays, forest_as_arrays
from corpusmill.models.registry import LEARNERS
from corpusmill.targets.calibration import softmax

CHANCE = np.random.default_rng(0)
CLASSES = np.arange(120) % 3
VALUES = CHANCE.gamma(1, size=(120, 6)) + np.eye(6)[CLASSES]
NUMBERS = 1000 * (VALUES @ np.arange(6) + CHANCE.normal(size=120))
TRAIN, TEST = slice(0, 90), slice(90, None)


def scores(name, truth, form="classes", values=VALUES, block="words", metric="mae", **settings):
    examples = Examples(
        matrix_of(values[TRAIN], block), truth[TRAIN].astype(float), form, metric, 0
    )
    defaults = grid(LEARNERS[name], ModelPlan(name, name, [form]), examples)[0]
    return LEARNERS[name].fit(examples, defaults | settings).scores(matrix_of(values[TEST], block))


def fitted(estimator, truth):
    return estimator.fit(VALUES[TRAIN], truth[TRAIN])


def test_naive_bayes_equals_scikit_learns():
    expected = fitted(naive_bayes.MultinomialNB(alpha=0.5), CLASSES).predict_joint_log_proba(
        VALUES[TEST]
    )
    assert scores("naive_bayes", CLASSES, alpha=0.5) == pytest.approx(expected)


def test_naive_bayes_takes_negative_columns_as_counts_from_their_lowest():
    shifted = VALUES - VALUES[TRAIN].min(axis=0)
    assert scores("naive_bayes", CLASSES, values=shifted - 2) == pytest.approx(
        scores("naive_bayes", CLASSES, values=shifted)
    )


def test_svm_equals_scikit_learns():
    expected = fitted(svm.LinearSVC(C=1), CLASSES).decision_function(VALUES[TEST])
    assert scores("svm", CLASSES, C=1) == pytest.approx(expected, abs=0.01)


def test_logistic_equals_scikit_learns():
    reference = fitted(linear_model.LogisticRegression(solver="liblinear"), CLASSES == 0)
    assert scores("logistic", CLASSES == 0, C=1)[:, 1] == pytest.approx(
        reference.decision_function(VALUES[TEST])
    )


def test_ridge_equals_scikit_learns_in_the_targets_units():
    expected = fitted(linear_model.Ridge(alpha=3), NUMBERS).predict(VALUES[TEST])
    assert scores("ridge", NUMBERS, "number", alpha=3)[:, 0] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("block", "metric"), [("words", "cosine"), ("declared", "euclidean")])
def test_knn_is_cosine_on_text_and_euclidean_otherwise(block, metric):
    expected = fitted(neighbors.KNeighborsClassifier(5, metric=metric), CLASSES).predict_proba(
        VALUES[TEST]
    )
    assert scores("knn", CLASSES, block=block, n_neighbors=5) == pytest.approx(expected, abs=1e-6)


def test_a_tree_as_arrays_equals_scikit_learns():
    reference = tree.DecisionTreeRegressor(max_depth=3, min_samples_leaf=3, random_state=0)
    expected = fitted(reference, NUMBERS).predict(VALUES[TEST])
    assert scores("tree", NUMBERS, "number", max_depth=3)[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(("metric", "typical"), [("mae", np.median), ("rmse", np.mean)])
def test_the_baseline_is_the_best_constant_for_the_metric(metric, typical):
    assert scores("baseline", NUMBERS, "number", metric=metric) == pytest.approx(
        typical(NUMBERS[TRAIN])
    )


@pytest.mark.parametrize(("name", "ratio"), [("lasso", 1.0), ("elastic_net", 0.5)])
def test_the_working_set_gives_scikit_learns_elastic_net(name, ratio):
    wide = np.hstack([VALUES, CHANCE.poisson(0.1, size=(120, 600))])
    centre, spread = NUMBERS[TRAIN].mean(), NUMBERS[TRAIN].std()
    reference = linear_model.ElasticNet(alpha=0.02, l1_ratio=ratio, tol=1e-8)
    expected = reference.fit(wide[TRAIN], (NUMBERS[TRAIN] - centre) / spread).predict(wide[TEST])
    found = scores(name, NUMBERS, "number", wide, alpha=0.02, l1_ratio=ratio)[:, 0]
    assert (found - centre) / spread == pytest.approx(expected, abs=0.005)


def test_nbsvm_follows_wang_and_mannings_formula():
    counts, member = np.floor(VALUES), CLASSES[TRAIN] == 0
    present = (counts > 0) * 1.0
    inside, outside = (1 + present[TRAIN][side].sum(axis=0) for side in (member, ~member))
    ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
    reference = svm.LinearSVC(C=1).fit(present[TRAIN] * ratios, member)
    weights = 0.75 * np.abs(reference.coef_).mean() + 0.25 * reference.coef_[0]
    expected = present[TEST] * ratios @ weights + 0.25 * reference.intercept_
    assert scores("nbsvm", CLASSES == 0, values=counts, C=1)[:, 1] == pytest.approx(
        expected, abs=0.01
    )


def test_a_forest_as_arrays_equals_scikit_learns():
    forest = fitted(ensemble.RandomForestClassifier(20, random_state=0), CLASSES)
    assert forest_as_arrays(forest).scores(matrix_of(VALUES[TEST])) == pytest.approx(
        forest.predict_proba(VALUES[TEST])
    )


@pytest.mark.parametrize("truth", [NUMBERS, CLASSES, CLASSES == 0])
def test_boosting_as_arrays_equals_scikit_learns(truth):
    is_number = truth is NUMBERS
    kind = (
        ensemble.HistGradientBoostingRegressor
        if is_number
        else ensemble.HistGradientBoostingClassifier
    )
    boosting = fitted(kind(max_iter=15, min_samples_leaf=5), truth)
    found = boosting_as_arrays(boosting).scores(matrix_of(VALUES[TEST]))
    expected = (
        boosting.predict(VALUES[TEST])[:, None]
        if is_number
        else boosting.predict_proba(VALUES[TEST])
    )
    assert (found if is_number else softmax(found)) == pytest.approx(expected)
