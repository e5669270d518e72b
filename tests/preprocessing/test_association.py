import numpy as np
import pytest
from builders import matrix_of
from scipy import stats
from sklearn.metrics import mutual_info_score

from corpusmill.config.sections import Selecting
from corpusmill.preprocessing import association
from corpusmill.preprocessing.selection import select
from corpusmill.targets.target import Target

CHANCE = np.random.default_rng(0)
CLASSES = CHANCE.integers(3, size=60)
COUNTS = CHANCE.poisson(0.4 + 0.3 * CLASSES[:, None], size=(60, 5))


def test_chi_square_is_the_test_of_presence_against_class():
    tables = [stats.contingency.crosstab(column > 0, CLASSES).count for column in COUNTS.T]
    expected = [stats.chi2_contingency(table, correction=False).statistic for table in tables]
    assert association.chi_square(matrix_of(COUNTS * 0.37), CLASSES) == pytest.approx(expected)


def test_mutual_information_is_of_presence():
    expected = [mutual_info_score(column > 0, CLASSES) for column in COUNTS.T]
    assert association.mutual_information(matrix_of(COUNTS), CLASSES) == pytest.approx(expected)


def test_a_number_is_binned_into_quarters_first():
    values = np.arange(1.0, 61)
    table = stats.contingency.crosstab((values - 1) // 15, CLASSES).count
    found = association.chi_square(matrix_of(values[:, None], "declared"), CLASSES)
    assert found == pytest.approx([stats.chi2_contingency(table).statistic])


@pytest.mark.parametrize(
    ("ours", "reference"),
    [(association.pearson, stats.pearsonr), (association.spearman, stats.spearmanr)],
)
@pytest.mark.parametrize("shift", [0, -1, 3])
def test_correlations_equal_scipys(ours, reference, shift):
    expected = [reference(column, CLASSES).statistic for column in COUNTS.T]
    assert ours(matrix_of(COUNTS + shift).values, CLASSES.astype(float)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "kept"),
    [("frequency", 0), ("chi2", 2), ("mutual_information", 2), ("correlation", 2)],
)
def test_selection_keeps_the_best(method, kept):
    matrix = matrix_of([[1, 1, 1], [1, 0, 1], [1, 1, 0], [1, 0, 0]])
    target = Target("y", "class", "accuracy", ["a", "b"])
    selection = select(matrix, np.array([0.0, 0, 1, 1]), target, Selecting(method=method, k=1))
    assert selection.kept(1)["words"].tolist() == [kept]
