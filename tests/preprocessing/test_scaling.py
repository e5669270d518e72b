import numpy as np
import pyarrow as pa
import pytest
from builders import extracted
from sklearn import preprocessing
from sklearn.feature_extraction.text import TfidfTransformer

from corpusmill.config.declared import Declared
from corpusmill.config.features import Pruning
from corpusmill.errors import UserError
from corpusmill.features.block import PreprocessingConfig
from corpusmill.features.feature_set import FeatureSet
from corpusmill.preprocessing.scaling import learn_scaling, scaled_table


def scaled(values, training, scale="auto", **declared):
    features = FeatureSet(
        list(map(str, range(len(values)))), {"declared": {"x": pa.array(values)}}, {}
    )
    preprocessing = {
        "declared": PreprocessingConfig(scale, {"x": Declared(number="p", **declared)})
    }
    return scaled_table(features, np.arange(training), preprocessing).drop_columns("id").to_pydict()


def test_test_rows_do_not_change_the_maximum():
    assert scaled([1, 4, 400], 2, "max") == {"x": [0.25, 1, 100]}


@pytest.mark.parametrize(
    ("scale", "reference"),
    [("standard", preprocessing.StandardScaler), ("robust", preprocessing.RobustScaler)],
)
def test_scalings_equal_scikit_learns(scale, reference):
    values = np.array([[-3.0], [0], [2], [9], [4], [50]])
    expected = reference().fit(values[:5]).transform(values)[:, 0]
    assert scaled(values[:, 0], 5, scale)["x"] == pytest.approx(expected)


def test_auto_takes_logs_of_heavy_tails_and_the_range_of_years():
    counts = [0, 10, 30, 90_000_000]
    assert scaled(counts, 4)["x"] == pytest.approx(np.log1p(counts) / np.log1p(90_000_000))
    assert scaled([0, 2, 4], 3)["x"] == [0, 0.5, 1]
    assert scaled([2005, 2006, 2009], 3)["x"] == [0, 0.25, 1]


def test_a_features_own_scale_wins():
    features = FeatureSet(["a"], {"declared": {"x": pa.array([7])}}, {})
    preprocessing = {
        "declared": PreprocessingConfig("max", {"x": Declared(number="p", scale="none")})
    }
    assert scaled_table(features, np.arange(1), preprocessing)["x"].to_pylist() == [7]


def test_a_missing_value_gets_the_training_median_and_a_mark():
    assert scaled([1, 3, None, 1000, None], 3, "none") == {
        "x": [1, 3, 2, 1000, 2],
        "x=missing": [0, 0, 1, 0, 1],
    }


def test_categories_are_one_hot_and_a_new_one_adds_no_column():
    found = scaled(["Single", "single", "Single", None, "Married"], 4)
    assert found == {"x=missing": [0, 0, 0, 1, 0], "x=Single": [1, 1, 1, 0, 0]}
    assert scaled([["a", "b"], ["b"]], 2) == {"x=a": [1, 0], "x=b": [1, 1]}


def test_bins_have_given_edges_or_training_quantiles():
    assert scaled([17, 18, 25], 3, bins=[18, 25]) == {
        "x=under 18": [1, 0, 0],
        "x=18 to under 25": [0, 1, 0],
        "x=25 or more": [0, 0, 1],
    }
    assert list(scaled([1, 2, 3, 4, 1000], 4, bins=2)) == ["x=under 2.5", "x=2.5 or more"]
    assert list(scaled([0, 0, 0, 0, 5], 5, bins=2)) == ["x=under 5", "x=5 or more"]


TEXTS = ["a a a b c", "a b", "a c d", "a e e", "b b new new"]


def weighted(**pruning):
    features = extracted(TEXTS, ngrams=1).features
    preprocessing = {"words": PreprocessingConfig(pruning=Pruning(**pruning), is_strict=True)}
    scaling = learn_scaling(features, np.arange(4), preprocessing)
    names = scaling.names({"words": features.terms["words"].vocabulary})["feature"].to_pylist()
    return names, scaling.apply(features).values.toarray()


def test_tfidf_equals_scikit_learns_on_the_training_vocabulary():
    counts = weighted(weighting="count")[1]
    expected = TfidfTransformer(sublinear_tf=True).fit(counts[:4]).transform(counts).toarray()
    assert weighted()[1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weighting", "first"),
    [
        ("count", [3, 1, 1]),
        ("binary", [1, 1, 1]),
        ("frequency", [0.6, 0.2, 0.2]),
        ("tfidf_log2", [0, 1, 1]),
    ],
)
def test_weightings_by_hand(weighting, first):
    assert weighted(weighting=weighting)[1][0] == pytest.approx(first)


@pytest.mark.parametrize(
    ("pruning", "terms"),
    [
        ({}, "abc"),
        ({"min_documents": 0.75}, "a"),
        ({"max_documents": 0.5}, "bc"),
        ({"max_documents": 3}, "bc"),
        ({"min_documents": 1, "min_count": 2}, "abce"),
        ({"max_count": 5}, "bc"),
        ({"max_terms": 2}, "ab"),
    ],
)
def test_pruning_counts_training_rows_only(pruning, terms):
    assert weighted(**pruning)[0] == list(terms)


def test_the_setting_that_removes_every_term_is_named():
    with pytest.raises(UserError, match=r"features\.words\.min_count"):
        weighted(min_count=50)


def test_every_dimension_of_a_dense_block_is_kept_whatever_its_sign():
    vectors = np.array([[-0.5, 0.1, 0.0], [-0.2, 0.3, 0.9]])
    features = FeatureSet.of(["a", "b"], {"embeddings": vectors})
    scaling = learn_scaling(features, np.arange(2), {"embeddings": PreprocessingConfig()})
    assert scaling.apply(features).values.toarray().tolist() == vectors.tolist()
