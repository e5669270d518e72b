import random

import numpy as np
import pandas as pd
import pytest
from studies import FILLER, check, invent_rows, make_study, run_steps

AUTO = {"features": None, "models": None}


def test_the_stack_joins_what_different_blocks_know(tmp_path):
    chance, rows = random.Random(0), []
    for number in range(200):
        word, markup = number % 2, number // 2 % 2
        text = " ".join(
            [*chance.choices(FILLER, k=15), ["tea", "rum"][word] if number % 25 else ""]
        )
        rows.append(
            {
                "id": f"{chance.random()}.html",
                "label": f"{word}{markup}",
                "text": f"{text}<hr class={['old', 'new'][markup]}>",
            }
        )
    outcome = run_steps(make_study(tmp_path, rows, report="full", **AUTO))
    assert outcome.metrics()["chosen"] == "stack"
    assert outcome.score("accuracy", model="svm") < 0.7 < 0.9 < outcome.score("accuracy")
    added = pd.read_csv(outcome.folder / "tables/label-blocks.csv").set_index("Evidence")
    gains = added["With"] - added["Without"]
    assert gains["page shape"] < 0.05 and (gains[["words and statistics", "markup"]] > 0.3).all()
    assert "{count: &#34;.new&#34;}" in outcome.report


def test_the_stacks_own_score_is_at_chance_on_noise(tmp_path):
    accuracies = []
    for seed in range(5):
        chance = random.Random(seed)
        rows = [row | {"label": chance.choice("ab")} for row in invent_rows(150)]
        outcome = run_steps(make_study(tmp_path / str(seed), rows, **AUTO))
        accuracies.append(outcome.metrics()["models"]["stack"]["cv"]["accuracy"])
        assert outcome.findings("no_better_than_baseline")
    assert np.mean(accuracies) < 0.56


def test_trees_and_transforms_catch_a_skewed_interaction_and_a_noise_block_adds_nothing(tmp_path):
    chance = random.Random(0)
    rows = [row | {"a": chance.random(), "b": chance.random()} for row in invent_rows(300)]
    rows = [row | {"gross": 1e6 * (row["a"] * row["b"]) ** 2} for row in rows]
    study = make_study(
        tmp_path,
        rows,
        targets={"gross": {"kind": "number"}},
        features={"columns": ["a", "b"]},
        models=None,
        report="full",
    )
    outcome = run_steps(study)
    assert outcome.score("mae", "gross") < outcome.score("mae", "gross", "ridge") / 2
    assert outcome.table("predictions")["gross_low"].min() >= 0
    gains = pd.read_csv(outcome.folder / "tables/gross-blocks.csv", index_col=0)[
        "Gain, 95% interval"
    ]
    low = {
        kind: float(text.split()[0].lstrip("'").replace(",", "")) for kind, text in gains.items()
    }
    assert low["words and statistics"] <= 0 < low["metadata"]


@pytest.mark.parametrize(
    "target", [{"label": {}}, {"stars": {"kind": "ordinal"}}, {"price": {"kind": "number"}}]
)
def test_the_defaults_work_from_30_labels(tmp_path, target):
    outcome = run_steps(
        make_study(tmp_path, invent_rows(30), targets=target, report="full", **AUTO)
    )
    assert outcome.metrics(next(iter(target)))["chosen"] != "baseline"


def test_texts_get_naive_bayes_and_pages_a_forest(tmp_path):
    def learners(**sections):
        members = check(make_study(tmp_path, **AUTO | sections)).models["label"].members
        return {plan.learner for own in members.values() for plan in own}

    assert learners() == {"svm", "nbsvm", "forest"}
    assert learners(documents={"path": "labels.csv"}) == {"svm", "nbsvm", "naive_bayes"}


def test_auto_goes_by_the_kind_of_document(tmp_path):
    assert check(make_study(tmp_path, **AUTO)).config.features.blocks == [
        "statistics",
        "shape",
        "words",
        "characters",
        "zones",
        "markup",
    ]
    study = make_study(
        tmp_path,
        [row | {"url": "x"} for row in invent_rows(60)],
        documents={"path": "labels.csv"},
        features={"url_column": "url"},
    )
    assert check(study).config.features.blocks == ["statistics", "words", "characters", "url"]


@pytest.mark.parametrize(
    ("models", "weighting"),
    [(["lasso"], "count"), ({"ridge": {"alpha": 100}}, "count"), (None, "tfidf")],
)
def test_coefficients_are_dollars_per_mention_whatever_the_penalty(tmp_path, models, weighting):
    study = make_study(
        tmp_path,
        invent_rows(120),
        targets={"price": {"kind": "number"}},
        features={"use": ["words"], "words": {"weighting": weighting}},
        models=models,
    )
    table = run_steps(study).table("targets/price/coefficients").dropna(subset="coefficient")
    assert set(zip(table["feature"], table["per"], strict=True)) == {("great", "mention")}
    assert table["coefficient"].iloc[0] == pytest.approx(100, abs=5)


def test_a_study_without_labels_finds_its_topics_as_clusters(tmp_path):
    rows = [
        row | {"text": row["text"] + f" {row['label']} {row['label']}ish {row['label']}ful" * 4}
        for row in invent_rows(90)
    ]
    outcome = run_steps(
        make_study(tmp_path, rows, 0, labels=None, targets=None, report="full", **AUTO)
    )
    table = pd.crosstab(outcome.table("clusters")["cluster"], np.arange(90) % 3)
    assert sorted(table.to_numpy().ravel()) == [0] * 6 + [30] * 3
    assert "catsish" in (outcome.folder / "tables/clusters.csv").read_text()
