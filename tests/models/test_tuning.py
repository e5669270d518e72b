import pytest
from studies import check, invent_rows, make_study, run_steps

from corpusmill.errors import UserError
from corpusmill.models.registry import MODELS

KINDS = {"label": {}, "stars": {"kind": "ordinal"}, "price": {"kind": "number"}}


@pytest.fixture(scope="module")
def every_model(tmp_path_factory):
    features = {
        "use": ["declared", "words"],
        "declared": {"images": {"count": "img"}},
        "words": {"ngrams": 1},
    }
    study = make_study(
        tmp_path_factory.mktemp("all"),
        invent_rows(150),
        targets=KINDS,
        models=[name for name in MODELS if name not in ("wvrn", "kernel")],
        features=features,
    )
    return run_steps(study)


@pytest.mark.parametrize(
    ("target", "metric"), [("label", "accuracy"), ("stars", "quadratic_kappa"), ("price", "r2")]
)
def test_every_model_beats_the_baseline(every_model, target, metric):
    models = every_model.metrics(target)["models"]
    baseline = models.pop("baseline")["test"][metric]
    assert {"svm", "knn", "tree"} < models.keys()
    for name, scores in models.items():
        assert scores["test"][metric] > baseline + 0.3, name
        low, high = scores["interval"][metric]
        assert low <= scores["test"][metric] <= high, name


def test_the_choice_follows_cross_validation(every_model):
    metrics = every_model.metrics("price")
    assert metrics["chosen"] == min(
        metrics["models"], key=lambda name: metrics["models"][name]["cv"]["mae"]
    )


def test_a_default_grid_is_extended_past_its_edge_and_a_given_one_is_not(tmp_path):
    sections = {
        "targets": {"price": {"kind": "number"}},
        "features": {"use": ["declared"], "declared": {"n": {"count": "img"}}},
    }
    rows = [row | {"price": 100 * row["stars"]} for row in invent_rows(60)]
    for models, is_right in (
        (["ridge"], lambda alpha: alpha < 0.1),
        ({"ridge": {"alpha": [1, 2]}}, lambda alpha: alpha == 1),
    ):
        outcome = run_steps(make_study(tmp_path, rows, models=models, **sections))
        assert is_right(outcome.metrics("price")["models"]["ridge"]["parameters"]["alpha"])


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"models": ["smv"]}, 'Did you mean "svm"'),
        ({"models": {"svm": {"c": 1}}}, 'Did you mean "C"'),
        ({"models": {"svm": {"C": -1}}}, "greater than 0"),
        ({"models": ["svm", "ridge"]}, "models.ridge cannot predict label, a target of kind class"),
        ({"targets": KINDS}, "models.naive_bayes cannot predict price"),
        (
            {"targets": KINDS, "models": "auto", "selection": {"method": "chi2"}},
            "price is a number",
        ),
        ({"selection": {"method": "correlation"}}, "needs an order"),
        ({"models": ["wvrn"]}, "the study has no links"),
        ({"reduction": {"method": "pca"}}, "naive_bayes needs counts of terms"),
        ({"targets": KINDS, "sample": {"method": "balanced"}}, "price is of kind number"),
        ({"sample": {"method": "random", "size": 99}}, "only 60 documents are labelled"),
        ({"split": {"time_column": "price", "column": "part"}}, "needs a holdout split"),
        ({"features": {"words": {"stem": "klingon"}}}, "no stemmer"),
    ],
)
def test_a_method_that_cannot_work_is_refused_at_the_start(tmp_path, sections, message):
    with pytest.raises(UserError, match=message):
        check(make_study(tmp_path, **sections))
