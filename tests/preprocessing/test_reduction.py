import numpy as np
import pytest
from builders import matrix_of
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.linear_model import lars_path
from studies import make_study, run_steps

from corpusmill.config.sections import Reducing
from corpusmill.preprocessing.lasso import entry_order
from corpusmill.preprocessing.reduction import learn_reduction

VALUES = np.random.default_rng(0).poisson(np.linspace(0.2, 6, 12), size=(80, 12)).astype(float)


@pytest.mark.parametrize(("method", "reference"), [("svd", TruncatedSVD), ("pca", PCA)])
def test_reduction_equals_scikit_learns_fitted_on_training_rows(method, reference):
    reduction = learn_reduction(matrix_of(VALUES[:60]), Reducing(method=method, components=3), 0)
    expected = reference(3).fit(VALUES[:60]).transform(VALUES[60:])
    assert np.abs(reduction.project(matrix_of(VALUES[60:]))) == pytest.approx(
        np.abs(expected), abs=1e-4
    )


def test_lasso_selection_takes_features_as_they_enter_the_path():
    target = VALUES @ [0, 0, 0, 0, 2, 0, 0, -3, 0, 0, 0.4, 0]
    expected = lars_path(VALUES - VALUES.mean(axis=0), target - target.mean(), method="lasso")[1][
        :3
    ]
    assert np.argsort(-entry_order(matrix_of(VALUES).values, target, 3))[:3].tolist() == list(
        expected
    )


@pytest.mark.parametrize("method", ["chi2", "mutual_information", "lasso"])
def test_selection_and_reduction_run_together_and_the_ranking_shows_the_choice(tmp_path, method):
    study = make_study(
        tmp_path,
        selection={"method": method, "k": 12},
        reduction={"components": 3},
        models=["svm"],
        features={"use": ["words"]},
    )
    outcome = run_steps(study)
    ranking = outcome.table("targets/label/ranking")
    assert ranking["selected"].sum() == 12
    assert (
        len(
            {"purr", "meow", "kitten", "bark", "fetch", "puppy", "fins", "tank", "gills"}
            & set(ranking["feature"][ranking["selected"]])
        )
        >= 6
    )
    assert outcome.score("accuracy") > 0.7


@pytest.mark.parametrize("texts", [["the same few words"], ["one text", "and another"], [""]])
def test_a_corpus_of_copies_gets_a_report_with_a_cluster_for_each_text(tmp_path, texts):
    rows = [{"id": f"{n}.html", "text": texts[n % len(texts)]} for n in range(12)]
    sections = dict.fromkeys(["labels", "targets", "features", "models", "report"])
    outcome = run_steps(make_study(tmp_path, rows, 0, **sections))
    assert outcome.table("clusters")["cluster"].nunique() == len(texts)
    assert "12 documents" in outcome.report


@pytest.mark.parametrize("method", ["svd", "pca"])
def test_rows_that_are_all_alike_reduce_to_one_point(method):
    matrix = matrix_of(np.tile(VALUES[0], (12, 1)))
    assert not learn_reduction(matrix, Reducing(method=method), 0).project(matrix).any()
