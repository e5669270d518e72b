import numpy as np
import pytest

from corpusmill.models.predictions import OutputModel
from corpusmill.targets.calibration import learn_ranges
from corpusmill.targets.target import Target


def test_confidence_is_the_share_that_is_right():
    chance = np.random.default_rng(0)
    truth = chance.integers(3, size=8000)
    scores = 40 * (np.eye(3)[truth] + chance.normal(size=(8000, 3)))
    target = Target("y", "class", "accuracy", ["a", "b", "c"])
    read = OutputModel.learn(scores[:4000], truth[:4000].astype(float), target).read(
        np.arange(4000), scores[4000:]
    )
    confidence, right = read.certainty.max(axis=1), read.values == truth[4000:]
    for band in (confidence < 0.6, confidence > 0.8):
        assert confidence[band].mean() == pytest.approx(right[band].mean(), abs=0.04)


def test_ranges_hold_nine_in_ten_of_small_and_large_values_and_stay_above_zero():
    chance = np.random.default_rng(0)
    scores = chance.uniform(-5, 100, size=(4000, 1))
    truth = np.abs(scores[:, 0] * chance.normal(1, 0.3, size=4000))
    reader = OutputModel.learn(scores[:2000], truth[:2000], Target("y", "number", "mae", []))
    read = reader.read(np.arange(2000), scores[2000:])
    inside = (read.certainty[:, 0] <= truth[2000:]) & (truth[2000:] <= read.certainty[:, 1])
    for band in (read.values < 50, read.values >= 50):
        assert 0.85 <= inside[band].mean() <= 0.95
    assert read.values.min() == read.certainty.min() == 0


@pytest.mark.parametrize("size", [150, 1400])
def test_ranges_of_a_skewed_number_hold_in_the_middle_fifth_and_the_top_tenth(size):
    chance, held = np.random.default_rng(0), []
    for _ in range(40):
        scores = np.exp(1.3 * chance.normal(size=size + 2000))
        truth = scores * np.exp(0.7 * chance.normal(size=len(scores)) - 0.25)
        low, high = learn_ranges(scores[:size], truth[:size]).apply(scores[size:, None]).T
        inside = ((low <= truth[size:]) & (truth[size:] <= high))[scores[size:].argsort()]
        held.append([inside[800:1200].mean(), inside[-200:].mean()])
    assert np.mean(held, axis=0) == pytest.approx([0.9, 0.9], abs=0.03)


def test_cut_points_reach_the_ends_of_a_scale_that_regression_shrinks():
    truth = np.repeat([0.0, 1, 2, 4], 10)
    scores = (2 + (truth - 2) / 10 + np.linspace(0, 0.01, 40))[:, None]
    reader = OutputModel.learn(
        scores, truth, Target("y", "ordinal", "quadratic_kappa", list("12345"))
    )
    assert reader.read(np.arange(40), scores).values.tolist() == truth.tolist()
