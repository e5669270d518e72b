from types import SimpleNamespace

import numpy as np
import pytest

from corpusmill.evaluation.choice import choose_model
from corpusmill.models.predictions import Predictions
from corpusmill.preprocessing.split import Fold
from corpusmill.targets.target import Target

ROWS = np.arange(200)
TRUTH = ROWS % 2 * 1.0


def fit_with_errors(wrong):
    values = np.where(np.isin(ROWS, wrong), 1 - TRUTH, TRUTH)
    scores = np.eye(2)[values.astype(int)]
    fit = SimpleNamespace(train=Predictions(ROWS, scores, values, scores), candidate=0, members=[])
    fit.without_models = lambda: fit
    return [fit]


@pytest.mark.parametrize(
    ("errors", "favours_stack", "chosen"),
    [(38, True, "stack"), (38, False, "svm"), (15, True, "svm"), (45, False, "stack")],
)
def test_auto_leaves_the_stack_only_for_a_model_that_is_clearly_better(
    errors, favours_stack, chosen
):
    target = Target("y", "class", "accuracy", ["a", "b"])
    task = SimpleNamespace(target=target, truth=TRUTH, seed=0, labelled=lambda rows: rows)
    inner = [Fold(ROWS[100:], ROWS[:100]), Fold(ROWS[:100], ROWS[100:])]
    split = SimpleNamespace(outer=[SimpleNamespace(inner=inner)], groups=ROWS)
    fits = {
        "baseline": fit_with_errors(ROWS[::2]),
        "svm": fit_with_errors(ROWS[:errors]),
        "stack": fit_with_errors(ROWS[-40:]),
    }
    assert choose_model(fits, task, split, favours_stack=favours_stack).name == chosen
