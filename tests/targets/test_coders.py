import numpy as np
import pytest

from corpusmill.targets.coders import CodingTable, combine, dawid_skene
from corpusmill.targets.target import Target

CLASS, MULTILABEL = (Target("y", kind, "", list("abc")).type for kind in ("class", "multilabel"))
# Each coder's chance of each answer, by the true class: two careful, two careless, one biased.
RATES = np.array(
    [np.eye(3) * skill + (1 - skill) / 3 for skill in (0.85, 0.8, 0.2, 0.15)]
    + [[[0.9, 0.05, 0.05], [0.7, 0.25, 0.05], [0.6, 0.05, 0.35]]]
)


def simulated(size, seed=0):
    chance = np.random.default_rng(seed)
    truth = chance.choice(3, size, p=[0.5, 0.3, 0.2])
    answers = (chance.random((5, size, 1)) > RATES[:, truth].cumsum(axis=2)).sum(axis=2).T
    return truth, answers


def as_codings(answers, label=float):
    return {str(n): {str(c): label(a) for c, a in enumerate(row)} for n, row in enumerate(answers)}


def test_each_rule_for_several_labels():
    codings = {"x": {"1": (0, 1), "2": (0,), "3": (2,)}, "y": {"1": (0,), "2": ()}}
    assert combine(MULTILABEL, "majority", codings, ()) == {"x": (0,), "y": None}
    assert combine(MULTILABEL, "any", codings, ()) == {"x": (0, 1, 2), "y": (0,)}


def test_dawid_skene_comes_near_what_the_true_error_rates_would_give():
    truth, answers = simulated(5000)
    codings = as_codings(answers)
    known = RATES[np.arange(5), :, answers].prod(axis=1) * [0.5, 0.3, 0.2]
    known /= known.sum(axis=1, keepdims=True)
    found = dawid_skene(CodingTable.of(codings, CLASS), answers.ravel(), 3, np.ones(5000, bool))
    assert np.abs(found - known).mean() < 0.02
    right = {
        rule: np.mean(np.array(list(combine(CLASS, rule, codings, ()).values())) == truth)
        for rule in ("majority", "dawid_skene")
    }
    assert right["dawid_skene"] == pytest.approx((known.argmax(axis=1) == truth).mean(), abs=0.01)
    assert right["dawid_skene"] > right["majority"] + 0.1


def test_dawid_skene_weighs_coders_for_each_of_several_labels():
    truth, answers = simulated(1500)
    found = combine(MULTILABEL, "dawid_skene", as_codings(answers, lambda a: (int(a),)), ())
    marks = MULTILABEL.as_truth(list(found.values()))
    assert (
        (marks == np.eye(3)[truth]).mean()
        > 0.92
        > ((answers == 0).mean(axis=1).round() == (truth == 0)).mean()
    )


def test_the_codings_of_a_given_test_part_change_no_training_label():
    answers, test = simulated(300)[1], [str(n) for n in range(200)]
    before = combine(CLASS, "dawid_skene", as_codings(answers), test)
    answers[:200] = answers[:200, ::-1]
    after, leaking = (combine(CLASS, "dawid_skene", as_codings(answers), own) for own in (test, ()))
    assert list(before.values())[200:] == list(after.values())[200:] != list(leaking.values())[200:]
