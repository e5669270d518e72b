"""Seeded simulations, in which the truth is known."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from corpusmill.analysis.active_learning import candidates, unlike_each_other
from corpusmill.arrays import unit_rows
from corpusmill.evaluation.bootstrap import Bootstrap, interval
from corpusmill.evaluation.comparison import holm, paired_p
from corpusmill.targets.metrics import Outcome, score_weighted

WEIGHTS = np.vstack(list(Bootstrap.over(np.arange(200), 0).weights()))


def resampled(metric, prediction):
    return score_weighted(metric, Outcome(np.zeros(200), prediction, None, WEIGHTS))


@pytest.mark.parametrize(
    ("metric", "errors", "true_score"),
    [
        ("accuracy", lambda chance: 1.0 * (chance.random(200) > 0.8), 0.8),
        ("mae", lambda chance: chance.laplace(size=200), 1.0),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(metric, errors, true_score):
    chance = np.random.default_rng(1)
    bounds = np.array([interval(resampled(metric, errors(chance))) for _ in range(1000)]).round(9)
    assert 0.92 <= ((bounds[:, 0] <= true_score) & (true_score <= bounds[:, 1])).mean() <= 0.98


def test_whole_groups_are_drawn_only_when_there_are_twenty():
    weights = next(Bootstrap.over(np.arange(200) // 10, 0).weights())
    assert (weights[:, 0] == weights[:, 9]).all()
    weights = next(Bootstrap.over(np.arange(190) // 10, 0).weights())
    assert (weights[:, 0] != weights[:, 9]).any()


def test_equally_good_models_raise_about_five_false_alarms_in_100():
    chance, alarms = np.random.default_rng(1), []
    for _ in range(600):
        first, *others = (resampled("mae", chance.normal(size=200)) for _ in range(4))
        alarms.append(
            min(holm({str(n): paired_p(first, each) for n, each in enumerate(others)}).values())
            < 0.05
        )
    assert 0.02 <= np.mean(alarms) <= 0.08
    assert paired_p(first, resampled("mae", 2 * chance.normal(size=200))) < 0.01


def test_holm_by_hand():
    assert holm({"a": 0.04, "b": 0.01, "c": 0.03}) == pytest.approx(
        {"b": 0.03, "c": 0.06, "a": 0.06}
    )


def test_what_to_label_next_beats_random_choice():
    gains = []
    for seed in range(10):
        chance = np.random.default_rng(seed)
        values = chance.normal(size=(4000, 15))
        truth = values @ chance.normal(size=15) > 0
        confidence = (
            LogisticRegression()
            .fit(values[:60], truth[:60])
            .predict_proba(values[60:2000])
            .max(axis=1)
        )
        rows = candidates(1 - confidence, 60)
        picked = rows[
            unlike_each_other(
                1 - confidence[rows], unit_rows(sparse.csr_array(values[60 + rows])), 60
            )
        ]
        ours, drawn = (
            LogisticRegression().fit(values[own], truth[own]).score(values[2000:], truth[2000:])
            for own in (np.append(np.arange(60), 60 + picked), np.arange(120))
        )
        gains.append(ours - drawn)
    assert np.mean(gains) > 0.01


def test_a_copy_of_a_pick_is_passed_over():
    vectors = sparse.csr_array(np.eye(2)[[0, 0, 1]])
    assert unlike_each_other(np.array([0.5, 0.5, 0.2]), vectors, 2).tolist() == [0, 2]
