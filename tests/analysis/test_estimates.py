"""The estimators, against their references and in seeded simulations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.proportion import proportion_confint

from corpusmill.analysis.estimates.formulas import build_terms, columns_of
from corpusmill.analysis.estimates.means import estimate_means, labels_to_halve
from corpusmill.analysis.estimates.regression import regress
from corpusmill.corpus.columns import SheetColumn
from corpusmill.errors import UserError
from corpusmill.sampling.sample import Sample
from corpusmill.targets.calibration import softmax
from corpusmill.targets.origins import Draw
from corpusmill.targets.target import Target

SIZE = 5000
PLACES = {str(row): row for row in range(SIZE)}
CLASSES, NUMBER = Target("y", "class", "macro_f1", list("abc")), Target("y", "number", "mae", [])
WHOLE, EVERY_ROW = np.zeros(SIZE, dtype=int), np.arange(SIZE)


class World:
    """A corpus with groups and a trend. The model sees the truth with noise, and neither."""

    def __init__(self, target=CLASSES, skill=1.5, shares=(0.6, 0.3, 0.1)):
        self.chance = chance = np.random.default_rng(0)
        self.target, self.groups = target, chance.integers(4, size=SIZE)
        year = chance.integers(1990, 2010, size=SIZE)
        self.terms = np.column_stack([np.ones(SIZE), year, self.groups == 1])
        if target.classes:
            leaning = np.outer((year - 2000) / 20 + (self.groups == 1) / 2, [0, 1, 0])
            self.truth = (np.log(shares) + leaning + chance.gumbel(size=(SIZE, 3))).argmax(1) * 1.0
            seen = skill * target.type.outcomes(self.truth) + chance.normal(size=(SIZE, 3))
            self.expected = softmax(np.log(shares) + max(skill, 0.2) * seen)
        else:
            signal = chance.normal(size=SIZE) + (year - 2000) / 20
            self.truth = np.exp(skill * (0.8 * signal + 0.6 * chance.normal(size=SIZE)))
            self.expected = np.exp(skill * 0.8 * signal)[:, None]
        self.outcomes = target.type.outcomes(self.truth)

    def sample(self, *draws, chosen=()):
        rows = [*(int(id) for draw in draws for id in draw.weights), *chosen]
        truth = np.where(np.isin(EVERY_ROW, rows), self.truth, np.nan)
        return Sample.unweighted(self.target, truth, self.expected).with_draws(draws, PLACES)

    def draw(self, size, among=EVERY_ROW, earlier=()):
        rows = self.chance.choice(among, size, replace=False)
        return Draw(dict.fromkeys(map(str, rows), len(among) / size), list(map(str, earlier)), True)

    def coverage(self, sample_of, runs=150):
        """How often the whole corpus's, the groups' and the regression's intervals hold."""
        truths = [
            self.outcomes.mean(axis=0),
            pd.DataFrame(self.outcomes).groupby(self.groups).mean().to_numpy(),
            np.linalg.lstsq(self.terms, self.outcomes)[0],
        ]
        held = []
        for sample in (sample_of() for _ in range(runs)):
            found = [estimate_means(sample, groups) for groups in (WHOLE, self.groups)]
            found.append(regress(sample, EVERY_ROW, self.terms, None))
            both = zip(found, truths, strict=True)
            held.append([((own.lows <= true) & (true <= own.highs)).mean() for own, true in both])
        return np.mean(held, axis=0)


@pytest.mark.parametrize(("target", "skill"), [(CLASSES, 0), (CLASSES, 1.5), (NUMBER, 0.7)])
def test_intervals_hold_with_random_labels_however_poor_the_model(target, skill):
    world = World(target, skill)
    held = world.coverage(lambda: world.sample(world.draw(300)))
    assert held.min() >= 0.92 and held[0] <= 0.98


def test_intervals_hold_for_a_class_of_which_the_sample_has_about_two():
    world = World(skill=2.5, shares=(0.7, 0.28, 0.02))
    assert world.coverage(lambda: world.sample(world.draw(100))).min() >= 0.92


def test_intervals_hold_when_strata_are_drawn_with_unequal_chances():
    world = World()
    strata = [np.flatnonzero(world.expected.argmax(axis=1) == place) for place in range(3)]

    def sample():
        weights = {id: w for own in strata for id, w in world.draw(100, own).weights.items()}
        return world.sample(Draw(weights, [], True))

    assert world.coverage(sample).min() >= 0.92


def test_intervals_hold_when_a_random_round_follows_the_choice_of_most_of_a_class():
    world = World()
    chosen = np.flatnonzero(world.truth == 2)[:300]

    def sample():
        first = world.draw(100)
        taken = np.union1d(chosen, list(map(int, first.weights)))
        return world.sample(
            first, world.draw(200, np.setdiff1d(EVERY_ROW, taken), taken), chosen=chosen
        )

    assert world.coverage(sample).min() >= 0.92


def test_intervals_hold_with_equal_numbers_of_each_class():
    world = World()

    def sample():
        draws = [world.draw(150, np.flatnonzero(world.truth == place)) for place in range(3)]
        return world.sample(
            Draw({id: 1.0 for each in draws for id in each.weights}, [], True)
        ).by_class()

    assert world.coverage(sample).min() >= 0.92


def test_without_a_model_a_share_has_wilsons_interval_for_a_finite_corpus():
    world = World()
    world.expected = np.full((SIZE, 3), 1 / 3)
    sample = world.sample(world.draw(200))
    found, size = estimate_means(sample, WHOLE), 200 / (1 - 200 / SIZE)
    shares = world.outcomes[sample.rows].mean(axis=0)
    expected = proportion_confint(shares * size, size, method="wilson")
    assert np.vstack([found.lows, found.highs]) == pytest.approx(np.array(expected))


def test_chosen_labels_bound_a_share_but_leave_no_interval_without_width():
    world = World(shares=(0.7, 0.27, 0.03))
    rare = np.flatnonzero(world.truth == 2)
    sample = world.sample(world.draw(60, np.flatnonzero(world.truth != 2)), chosen=rare)
    found = estimate_means(sample, WHOLE)
    assert found.lows[0, 2] == pytest.approx(len(rare) / SIZE)
    assert (found.highs > found.lows + 0.01).all()
    assert found.estimates.sum() == pytest.approx(1)


def test_a_group_or_a_term_without_a_random_label_has_no_interval():
    world = World()
    sample = world.sample(world.draw(200, np.flatnonzero(world.groups != 1)))
    assert np.isnan(estimate_means(sample, world.groups).lows[:, 0]).tolist() == [0, 1, 0, 0]
    assert np.isnan(regress(sample, EVERY_ROW, world.terms, None).lows[:, 0]).tolist() == [0, 0, 1]


def test_the_stated_number_of_further_labels_halves_an_interval():
    world = World()

    def width(size):
        found = (estimate_means(world.sample(world.draw(size)), WHOLE) for _ in range(20))
        return np.mean([each.highs - each.lows for each in found])

    assert width(400 + labels_to_halve(400, SIZE)) / width(400) == pytest.approx(0.5, abs=0.03)


def test_means_and_regressions_agree_with_ppi_python():
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate, ppi_ols_ci, ppi_ols_pointestimate

    world = World(NUMBER, 0.2)
    sample, terms = world.sample(world.draw(250)), world.terms - [0, 2000, 0]
    rows, rest, predicted = sample.rows, sample.weights == 0, world.expected[:, 0]
    data = (world.truth[rows], predicted[rows], predicted[rest])
    ours, (low, high) = estimate_means(sample, WHOLE), ppi_mean_ci(*data, alpha=0.05)
    assert ours.estimates[0] == pytest.approx(
        ppi_mean_pointestimate(*data), abs=0.03 * (high - low)[0]
    )
    assert (ours.highs - ours.lows)[0] == pytest.approx(high - low, rel=0.1)
    data = (terms[rows], *data[:2], terms[rest], data[2])
    ours, (low, high) = regress(sample, EVERY_ROW, terms, None), ppi_ols_ci(*data, alpha=0.05)
    assert np.abs((ours.estimates[:, 0] - ppi_ols_pointestimate(*data)) / (high - low)).max() < 0.05
    assert (ours.highs - ours.lows)[:, 0] == pytest.approx(high - low, rel=0.15)


@pytest.mark.parametrize("is_clustered", [False, True])
def test_with_every_label_a_regression_is_that_of_statsmodels(is_clustered):
    world = World()
    table = pd.DataFrame({"party": np.array(list("wxyz"))[world.groups], "year": world.terms[:, 1]})
    columns = {
        name: SheetColumn(kind, dict(zip(PLACES, table[name], strict=True)))
        for name, kind in (("party", "category"), ("year", "number"))
    }
    formula, clusters = "party * I(year > 1997) + year", EVERY_ROW % 30 if is_clustered else None
    terms = build_terms(formula, columns, list(PLACES))
    found = regress(world.sample(chosen=EVERY_ROW), terms.rows, terms.values, clusters)
    options = (
        {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
        if is_clustered
        else {"cov_type": "HC1"}
    )
    fit = smf.ols(f"y ~ {formula}", table.assign(y=world.outcomes[:, 1])).fit(use_t=True, **options)
    names = {name.replace("[T.True]", ""): name for name in fit.params.index}
    expected = pd.concat([fit.params, fit.conf_int(), fit.pvalues], axis=1).loc[
        [names[each] for each in terms.names]
    ]
    ours = np.column_stack(
        [own[:, 1] for own in (found.estimates, found.lows, found.highs, found.p)]
    )
    assert ours == pytest.approx(expected.to_numpy(), rel=1e-6, abs=1e-9)


def test_a_formula_names_its_columns():
    formula = "C(year) + `news paper` * log(`word count`) + user.age + I(party == 'Lab')"
    assert set(columns_of(formula)) == {"year", "news paper", "word count", "user.age", "party"}


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("I(__import__('os'))", "more than a formula may do"),
        ("I(year.__class__)", "more than a formula may do"),
        ("{open('x', 'w')}", "more than a formula may do"),
        ("label ~ year", "Leave out the target"),
        ("party +", "is no formula"),
        ("news paper", "backticks"),
        ("1", "names no column"),
    ],
)
def test_a_formula_that_would_run_code_or_is_none_is_refused(formula, cause):
    with pytest.raises(ValueError, match=cause):
        columns_of(formula)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("a + b", "b is constant, or follows"),
        ("log(a)", "not always a number"),
        ("C(a)", "300 terms"),
    ],
)
def test_a_regression_that_has_no_answer_is_refused(formula, cause):
    ids = list(map(str, range(600)))
    columns = {
        name: SheetColumn("number", {id: float(int(id) % 300) for id in ids}) for name in "ab"
    }
    with pytest.raises(UserError, match=cause):
        build_terms(formula, columns, ids)
