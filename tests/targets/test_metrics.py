import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from corpusmill.targets.metrics import Outcome, best, score, score_weighted

REFERENCES = {
    "accuracy": reference.accuracy_score,
    "macro_f1": lambda t, p: reference.f1_score(t, p, average="macro"),
    "weighted_f1": lambda t, p: reference.f1_score(t, p, average="weighted"),
    "mcc": reference.matthews_corrcoef,
    "quadratic_kappa": lambda t, p: reference.cohen_kappa_score(t, p, weights="quadratic"),
    "mae": reference.mean_absolute_error,
    "rmse": reference.root_mean_squared_error,
    "pearson_r": lambda t, p: stats.pearsonr(t, p)[0],
    "spearman_r": lambda t, p: stats.spearmanr(t, p)[0],
    "r2": reference.r2_score,
}


@pytest.mark.parametrize("metric", REFERENCES)
def test_a_weighted_score_equals_the_reference_on_repeated_rows(metric):
    chance = np.random.default_rng(0)
    truth = chance.integers(4, size=80).astype(float)
    guess = np.where(chance.random(80) < 0.5, truth, chance.integers(5, size=80))
    weights = chance.integers(3, size=(2, 80))
    expected = [REFERENCES[metric](truth.repeat(each), guess.repeat(each)) for each in weights]
    found = score_weighted(metric, Outcome(truth, guess, None, weights.astype(float)))
    assert found == pytest.approx(expected)


def test_roc_auc_equals_the_reference_with_ties():
    chance = np.random.default_rng(0)
    truth = chance.integers(2, size=100).astype(float)
    margin = (truth + chance.normal(size=100)).round()
    found = score("roc_auc", truth, truth, np.column_stack([-margin, margin]))
    assert found == pytest.approx(reference.roc_auc_score(truth, margin))


@pytest.mark.parametrize("metric", ["pearson_r", "spearman_r"])
def test_a_constant_guess_has_no_correlation(metric):
    assert score(metric, np.arange(7.0), np.full(7, 0.1)) == 0


def test_the_lowest_error_wins_and_the_first_wins_a_tie():
    assert best("mae", [3, 1, 1]) == 1
    assert best("accuracy", [0.9, 0.9, 0.1]) == 0


def test_a_resample_that_misses_a_rare_class_does_not_become_perfect():
    outcome = Outcome(np.array([0.0, 0, 1]), np.zeros(3), None, np.array([[2.0, 1, 0]]))
    assert score_weighted("macro_f1", outcome) == pytest.approx([0.5])
