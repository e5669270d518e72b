"""`find`, `explain` and `compare`."""

import numpy as np
import pytest
from studies import configure, invent_rows, make_study, run_steps

from corpusmill import Study
from corpusmill.errors import UserError
from corpusmill.evaluation.comparison import paired_difference
from corpusmill.workflow.explaining import _prediction

ROWS = invent_rows(90)
SECTIONS = {
    "targets": {"label": {}, "price": {"kind": "number"}},
    "split": {"column": "part"},
    "models": ["logistic", "ridge"],
}
TRAINING = [row for row in ROWS if row["part"] == "train"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = make_study(tmp_path_factory.mktemp("asked"), ROWS, unlabelled=3, **SECTIONS)
    run_steps(folder)
    return Study(folder)


def hits(answer):
    return {
        id: n for id, n in zip(answer.table["id"], answer.table["hits"], strict=True) if id < "900"
    }


def test_find_shows_no_test_document_unless_asked(study):
    def expected(rows):
        return {row["id"]: n for row in rows if (n := row["text"].split().count("kitten"))}

    assert hits(study.find("Kitt*")) == expected(TRAINING)
    assert hits(study.find("kitten", test=True)) == expected(ROWS) != expected(TRAINING)
    cats = [row for row in TRAINING if row["label"] == "cats"]
    [line] = [x for x in study.find("kitten").lines if x.split()[:1] == ["cats"]]
    assert line.split()[1:3] == [str(len(cats)), str(len(expected(cats)))]


def test_find_tries_a_selector_before_or_after_a_run(study, tmp_path):
    assert hits(study.find(selector="img")) == {row["id"]: row["stars"] for row in TRAINING}
    unrun = Study(make_study(tmp_path, ROWS))
    assert hits(unrun.find(selector="p ~ img")) == {row["id"]: row["stars"] for row in ROWS}
    assert not (tmp_path / "results").exists()
    with pytest.raises(UserError, match="not a valid CSS selector"):
        study.find(selector="p[")


@pytest.mark.parametrize("id", ["004.html", "901.html"])
def test_the_parts_add_up_to_the_score_of_a_linear_model(study, id):
    row = study.predictions().set_index("id").loc[id]
    parts = study.explain(id, target="price").table
    assert parts["part"].sum() == pytest.approx(row["price_predicted"], rel=1e-4)
    assert {"words", "statistics"} < set(parts["block"])
    parts = study.explain(id, target="label").table
    strongest = parts[parts["block"] == "words"].nlargest(1, "part")["feature"].item()
    assert strongest in ("bark", "fetch", "puppy", "leash")
    assert parts["score"][0].startswith("the lead of dogs")


def test_find_says_why_it_may_have_found_nothing(study):
    assert "whole words" in str(study.find("itten"))
    with pytest.raises(UserError, match="does not end a word"):
        study.find("*itten")


def test_explain_names_an_unknown_id(study):
    with pytest.raises(UserError, match="not the id of one document"):
        study.explain("nowhere.html")


def test_a_study_differs_from_itself_by_nothing(study):
    table = study.compare(study).table
    assert table["part"].tolist() == ["cross_validation"] * 2
    assert table["documents"].tolist() == [len(TRAINING)] * 2
    assert not table[["difference", "low", "high"]].any(axis=None)


def test_compare_names_what_differs_and_which_is_better(study, tmp_path):
    make_study(tmp_path, ROWS)
    configure(
        tmp_path,
        **SECTIONS
        | {"targets": {"label": {}}, "features": {"use": ["statistics"]}, "models": ["logistic"]},
    )
    run_steps(tmp_path)
    answer = study.compare(tmp_path, test=True)
    assert "features.use" in str(answer)
    assert "models.ridge" in str(answer)
    assert "A is better" in str(answer)
    assert "has changed" not in str(answer)
    configure(tmp_path)
    assert "config.yaml has changed" in str(study.compare(tmp_path))
    assert answer.table.set_index("part")["a"]["test"] == pytest.approx(
        study.metrics("label")["models"]["logistic"]["test"]["macro_f1"]
    )


def test_the_interval_of_a_difference_holds_the_truth():
    random, held = np.random.default_rng(0), []
    for seed in range(200):
        truth, ease = random.integers(0, 2, 200), random.random(200)
        first, second = (
            np.where(
                np.where(random.random(200) < 0.5, ease, random.random(200)) < right,
                truth,
                1 - truth,
            )
            for right in (0.75, 0.8)
        )
        low, high = paired_difference(
            "accuracy", truth, [first, second], np.arange(200), seed
        ).interval
        held.append(low <= 0.05 <= high)
    assert 0.92 <= np.mean(held) <= 0.99


def test_find_sees_through_ligatures_and_invisible_marks(tmp_path):
    texts = ["oﬃce hours", "Of\u00adfice  Hours", "office<p>hours", "office, hours", "hours office"]
    rows = [{"id": f"{n}.html", "text": text, "label": "cats"} for n, text in enumerate(texts)]
    found = Study(make_study(tmp_path, rows, unlabelled=0)).find("office hours")
    assert found.table["id"].tolist() == ["0.html", "1.html"]


def test_explain_says_why_a_prediction_is_not_the_likeliest_class():
    row = {"pet_p_cat": 0.6, "pet_p_dog": 0.4}
    cat, dog = (
        _prediction("pet", row | {"pet_predicted": x}, ["cat", "dog"]) for x in ("cat", "dog")
    )
    assert "metric" in dog and "metric" not in cat
