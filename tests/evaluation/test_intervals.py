"""Test scores' intervals against the truth, in seeded simulations."""

import numpy as np
import pytest

from corpusmill.evaluation import bootstrap, intervals
from corpusmill.evaluation.intervals import Holdout
from corpusmill.models.predictions import Predictions
from corpusmill.targets.metrics import Outcome, f1_by_class, score_weighted

ZIPF = np.arange(1, 13) ** -1.2 / (np.arange(1, 13) ** -1.2).sum()


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    for module in (bootstrap, intervals):
        monkeypatch.setattr(module, "RESAMPLES", 200)


def documents(chance, size, shares, recalls, n_groups):
    truth = chance.choice(len(shares), size, p=shares)
    odds, groups = np.log(np.divide(recalls, np.subtract(1, recalls)))[truth], np.arange(size)
    if n_groups:
        groups = chance.integers(n_groups, size=size)
        odds += chance.normal(size=n_groups)[groups]
    guess = chance.choice(len(shares), size, p=shares)
    return truth * 1.0, np.where(chance.logistic(size=size) < odds, truth, guess) * 1.0, groups


def coverage(size, shares, recalls, n_groups=0, *, of_each_class=False, runs=200):
    def measure(outcome):
        if of_each_class:
            return f1_by_class(outcome, len(shares))
        return score_weighted("macro_f1", outcome)[:, None]

    chance, held = np.random.default_rng(0), []
    truth, predicted, _ = documents(chance, 200_000, shares, recalls, n_groups and 20_000)
    true = measure(Outcome(truth, predicted, None, np.ones((1, len(truth)))))[0]
    for seed in range(runs):
        truth, predicted, groups = documents(chance, size, shares, recalls, n_groups)
        holdout = Holdout(truth, np.ones(size), groups, np.arange(len(shares)), seed)
        scores = np.eye(len(shares))[predicted.astype(int)]
        test = Predictions(np.arange(size), scores, predicted, scores)
        low, high = holdout.intervals(holdout.vary(measure, test, of_each_class=of_each_class)).T
        held.append((low <= true) & (true <= high))
    return np.mean(held, axis=0).min()


def test_balanced_classes_are_held_without_being_overdone():
    assert 0.92 <= coverage(200, [0.5, 0.5], [0.7, 0.7], runs=1000) <= 0.985


@pytest.mark.parametrize("of_each_class", [False, True])
@pytest.mark.parametrize(("size", "recall"), [(50, 0.4), (150, 0.1), (150, 0.9)])
def test_a_class_with_about_three_test_documents(size, recall, of_each_class):
    shares = [0.6, 0.4 - 3 / size, 3 / size]
    assert coverage(size, shares, [0.85, 0.8, recall], of_each_class=of_each_class) >= 0.9


def test_many_rare_classes():
    assert coverage(100, ZIPF, [0.85] * 12) >= 0.9


def test_about_nine_spams_that_are_seldom_missed():
    assert coverage(70, [0.87, 0.13], [0.99, 0.8]) >= 0.9


@pytest.mark.parametrize("n_groups", [5, 10, 19, 20])
def test_few_groups(n_groups):
    assert coverage(300, [0.5, 0.5], [0.6, 0.6], n_groups) >= 0.9


@pytest.mark.parametrize(("size", "n_labels"), [(75, 6), (150, 28), (500, 90)])
def test_several_labels_of_which_many_are_rare(size, n_labels):
    chance, shares = np.random.default_rng(0), 0.4 * np.arange(1, n_labels + 1) ** -1.2

    def draw(size):
        truth = chance.random((size, n_labels)) < shares
        # The rarer a label, the less often it is found.
        found = np.where(truth, 0.9 * shares**0.2, 0.3 * shares)
        return truth * 1.0, (chance.random(truth.shape) < found) * 1.0

    def measure(outcome):
        return np.column_stack([score_weighted(name, outcome) for name in ("macro_f1", "micro_f1")])

    true, held = measure(Outcome(*draw(100_000), None, np.ones((1, 100_000))))[0], []
    for seed in range(100):
        truth, predicted = draw(size)
        holdout = Holdout(truth, np.ones(size), np.arange(size), np.arange(n_labels), seed)
        test = Predictions(np.arange(size), predicted, predicted, predicted)
        low, high = holdout.intervals(holdout.vary(measure, test, of_each_class=False)).T
        held.append((low <= true) & (true <= high))
    assert np.mean(held, axis=0).min() >= 0.9


@pytest.mark.parametrize(
    ("easier", "best"), [({"chosen_share": 0.05}, 0.8 / 0.95), ({"trained_share": 0.5}, 0.831)]
)
def test_only_the_upper_end_allows_for_an_easier_rest(easier, best):
    size = 40_000
    truth = np.arange(size) % 2
    predicted = np.where(np.arange(size) % 10 < 2, 1 - truth, truth)
    test = Predictions(np.arange(size), np.eye(2)[predicted], predicted, np.eye(2)[predicted])
    holdout = Holdout(truth * 1.0, np.ones(size), np.arange(size), np.arange(2), 0, **easier)
    varied = holdout.vary(
        lambda outcome: score_weighted("accuracy", outcome)[:, None], test, of_each_class=False
    )
    assert holdout.intervals(varied)[0] == pytest.approx([0.8 - 0.004, best + 0.004], abs=0.002)
