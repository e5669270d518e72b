import json
import random

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference
from studies import (
    FILLER,
    TOPICS,
    check,
    configure,
    invent_rows,
    make_study,
    run_steps,
    write_sheet,
)

import corpusmill
from corpusmill.cli import main
from corpusmill.errors import UserError
from corpusmill.models.registry import LEARNERS
from corpusmill.targets.calibration import learn_sigmoids, relearn_sigmoids
from corpusmill.targets.decisions import learn_thresholds
from corpusmill.targets.metrics import score

MULTILABEL = {"label": {"kind": "multilabel"}}
CELLS = ["cats|dogs", "none", "fish", "cats", "cats|dogs|fish", "dogs", ""]


def tagged_rows(count, shares=(0.5, 0.3, 0.15)):
    rows = invent_rows(count)
    for number, row in enumerate(rows):
        chance = random.Random(number)
        own = [name for name, share in zip(TOPICS, shares, strict=True) if chance.random() < share]
        words = chance.choices(FILLER, k=12) + chance.choices(TOPICS[row["label"]], k=number % 2)
        words += [word for name in own for word in chance.choices(TOPICS[name], k=3)]
        row |= {"text": " ".join(words), "label": "|".join(own) or "none"}
    return rows


def marks(cells):
    return pd.Series(list(cells)).str.get_dummies("|").reindex(columns=list(TOPICS), fill_value=0)


def read(study, **section):
    configure(study, targets={"label": {"kind": "multilabel"} | section})
    [given] = check(study).sheets.given
    ids = [row["id"] for row in invent_rows(len(CELLS))]
    return [cell or "" for cell in given.target.type.as_labels(given.truth(ids)).to_pylist()]


def with_cells(folder, cells):
    rows = invent_rows(len(cells))
    return make_study(
        folder, [row | {"label": cell} for row, cell in zip(rows, cells, strict=True)]
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["dogs | Cats", "None", "fish|", "cats|cats", "cats|dogs|fish", "dogs", "NA"],
        ['["cats", "dogs"]', "[]", '["fish"]', "cats", "['cats' 'dogs' 'fish']", "['dogs']", ""],
        ["cats; dogs", "none", "fish", "cats", "cats;dogs;fish", "dogs", ""],
        ["cats;dogs;", "none", "fish;", "cats;", "cats;dogs;fish;", "dogs;", ""],
        ["cats, dogs", "none", "fish", "cats", "cats|dogs, fish", "dogs", ""],
    ],
)
@pytest.mark.parametrize("classes", [None, list(TOPICS)])
def test_labels_as_people_write_them_are_read_alike(tmp_path, cells, classes):
    assert read(with_cells(tmp_path, cells), classes=classes) == CELLS
    configure(tmp_path)
    with pytest.raises(UserError, match=r"(?s)row 2: .* several labels.*kind to multilabel"):
        check(tmp_path)


def test_a_name_with_a_comma_or_a_bar_can_be_one_class(tmp_path):
    cells = ["law, crime|art", "law, crime", "art", "none", "art", "art", ""]
    assert read(with_cells(tmp_path, cells))[:2] == ["art|law, crime", "law, crime"]
    configure(with_cells(tmp_path, ["a|b", "c"] * 3), targets={"label": {"classes": ["a|b", "c"]}})
    assert check(tmp_path).sheets.labels.values["label"]["000.html"] == 0


def test_an_empty_list_in_json_means_no_label_and_null_means_unlabelled(tmp_path):
    lists = [None if not cell else [] if cell == "none" else cell.split("|") for cell in CELLS]
    rows = [{"id": f"{n:03}.html", "label": own} for n, own in enumerate(lists)]
    with_cells(tmp_path, CELLS)
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    configure(tmp_path, labels={"path": "labels.jsonl"}, targets=MULTILABEL)
    values = check(tmp_path).sheets.labels.values["label"]
    assert (values["001.html"], "006.html" in values) == ((), False)


def test_a_column_for_each_label_is_read_like_one_column(tmp_path):
    with_cells(tmp_path, CELLS)
    sheet = marks(CELLS).astype(object).assign(id=[f"{n:03}.html" for n in range(7)])
    sheet.loc[6, list(TOPICS)], sheet.loc[0, ["cats", "fish"]] = "", ["X", ""]
    sheet.to_csv(tmp_path / "labels.csv")
    assert read(tmp_path, columns=list(TOPICS)) == CELLS
    sheet.replace(0, "").to_csv(tmp_path / "labels.csv")
    with pytest.raises(UserError, match=r"row 3 is blank .* unlabelled, or no label applies"):
        check(tmp_path)
    sheet.replace("X", 2).to_csv(tmp_path / "labels.csv")
    with pytest.raises(UserError, match='row 2: cats is "2"'):
        check(tmp_path)


@pytest.mark.parametrize(
    ("cell", "section", "message"),
    [
        ("cats|none", {}, "row 2: .* none means that no label applies"),
        ("cats|dgos", {"classes": list(TOPICS)}, 'row 2: .*\n.*"dgos" to "dogs"'),
        ("cats", {"classes": ["cats", "None"]}, 'classes has "None"'),
        ("cats", {"kind": "class", "combine": "any"}, "combine is any"),
        ("cats", {"kind": "class", "columns": ["a", "b"]}, "Add kind: multilabel"),
    ],
)
def test_mistakes_are_refused_with_their_place(tmp_path, cell, section, message):
    with pytest.raises(UserError, match=message):
        read(with_cells(tmp_path, [cell, *CELLS[1:]]), **section)


@pytest.mark.parametrize("layout", ["cells", "columns", "coders", "names"])
def test_init_recognises_it(tmp_path, layout):
    rows = tagged_rows(30)
    make_study(tmp_path, rows)
    cells = pd.DataFrame(rows)["label"]
    sheet = {
        "cells": cells.to_frame(),
        "columns": marks(cells).assign(Annotator="ana"),
        "coders": pd.DataFrame({"coder_1": cells, "coder_2": cells}),
        "names": pd.DataFrame({"Ana": cells, "Ben": cells}),
    }[layout]
    sheet.assign(id=[row["id"] for row in rows]).to_csv(tmp_path / "labels.csv", index=False)
    study, files = (
        tmp_path / "new",
        [f"--documents={tmp_path}/pages", f"--labels={tmp_path}/labels.csv"],
    )
    assert main(["init", str(study), *files, "--target=label"]) == 0
    config = study / "config/config.yaml"
    config.write_text(config.read_text().replace("effort: pretrained", ""))
    [given] = check(study).sheets.given
    assert given.target.type.as_labels(given.truth(list(given.values))).to_pylist() == list(cells)
    assert len(given.coded.coders) == 1 + (layout in ("coders", "names"))


@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_scikit_learns(seed):
    chance = np.random.default_rng(seed)
    truth = chance.random((80, 6)) < [0.5, 0.3, 0.1, 0.03, 0, 0]
    guess = truth ^ (chance.random((80, 6)) < [0.2, 0.1, 0.1, 0.03, 0.05, 0])
    weights = chance.random(80)
    wanted = {
        f"{mean}_f1": reference.f1_score(
            truth, guess, average=mean, sample_weight=weights, zero_division=0
        )
        for mean in ("macro", "micro", "weighted")
    }
    wanted["accuracy"] = reference.accuracy_score(truth, guess, sample_weight=weights)
    both = zip(truth.T[:4], guess.T, strict=False)
    wanted["mcc"] = (
        sum(reference.matthews_corrcoef(*each, sample_weight=weights) for each in both) / 6
    )
    found = {name: score(name, truth * 1.0, guess * 1.0, None, weights) for name in wanted}
    assert found == pytest.approx(wanted)


def test_probabilities_hold_and_thresholds_come_near_the_best():
    chance = np.random.default_rng(0)

    def draw(size):
        odds = 2 * chance.normal(size=(size, 30)) + np.linspace(-7, 0, 30)
        return (
            odds / 3 + 1,
            (chance.logistic(size=odds.shape) < odds) * 1.0,
            1 / (1 + np.exp(-odds)),
        )

    (scores, truth, _), (new, new_truth, true_chances) = draw(1500), draw(20_000)
    calibration = learn_sigmoids(scores, truth)
    stated = calibration.apply(new)
    for low in (0, 0.05, 0.2, 0.4, 0.6, 0.8):
        band = (low <= stated) & (stated < low + 0.2)
        assert stated[band].mean() == pytest.approx(true_chances[band].mean(), abs=0.02)
    found, best = (
        score("macro_f1", new_truth, learn_thresholds(*own, by_label=True).predict(new))
        for own in ((scores, truth), (new, new_truth))
    )
    assert found > best - 0.02
    weights = 1 + 3 * truth[:, -1]
    second = relearn_sigmoids(calibration.apply(scores), truth, weights)
    assert second.after(calibration).apply(new) == pytest.approx(second.correct(stated))
    assert weights @ second.after(calibration).apply(scores) == pytest.approx(
        weights @ truth, abs=2
    )


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    rows = tagged_rows(240)
    rows[1]["label"] += "|cats" * (rows[1]["label"] != "none")
    study = make_study(
        tmp_path_factory.mktemp("multilabel"),
        [
            row | {"label": row["label"] if n < 200 else "", "half": n % 2}
            for n, row in enumerate(rows)
        ],
        unlabelled=0,
        targets=MULTILABEL | {"stars": {"kind": "ordinal"}},
        features={"use": ["statistics", "words", "columns", "neighbours"], "columns": ["price"]},
        models=[
            *(
                name
                for name in LEARNERS
                if "labels" in LEARNERS[name].forms and name not in ("boosting", "kernel")
            ),
            "stack",
        ],
        network={"edges": "edges.csv"},
        estimate={"by": "half", "regress": "half"},
        split={"folds": 2},
        report="full",
    )
    ordered = sorted(rows, key=lambda row: (row["label"], row["price"] % 1))
    links = zip(ordered, ordered[2:], strict=False)
    write_sheet(study / "edges.csv", [{"source": a["id"], "target": b["id"]} for a, b in links])
    return run_steps(study)


def test_every_model_learns_it_and_is_scored_as_scikit_learn_would(outcome):
    held = outcome.table("targets/label/predictions").query("part == 'test'")
    assert held["model"].nunique() == 11
    for model, own in held.groupby("model"):
        for mean in ("micro", "macro"):
            wanted = reference.f1_score(marks(own["truth"]), marks(own["prediction"]), average=mean)
            assert outcome.score(f"{mean}_f1", model=model) == pytest.approx(wanted)
        assert (outcome.score("macro_f1", model=model) > 0.7) == (model != "baseline"), model


def test_its_estimates_predictions_and_review_have_each_label(outcome):
    true = marks(row["label"] for row in tagged_rows(240)).mean()
    shares = outcome.json("targets/label/prevalence")
    assert all(shares[name]["low"] <= true[name] <= shares[name]["high"] for name in TOPICS)
    assert len(outcome.table("targets/label/regression")) == 6
    predictions = outcome.table("predictions")
    assert "none" in set(predictions["label_predicted"])
    assert predictions[[f"label_p_{name}" for name in TOPICS]].sum(axis=1).max() > 2
    assert "Given instead" in outcome.report


@pytest.mark.parametrize("models", [["stack"], ["boosting"], ["nbsvm"]])
def test_the_saved_model_predicts_as_the_study_did(tmp_path, models):
    rows = tagged_rows(120)
    wanted = [row["label"] for row in rows[100:]]
    rows[100:] = [row | {"label": ""} for row in rows[100:]]
    rows[0]["label"] = rows[50]["label"] = "rare|fish"
    rows[1]["label"] = "once"
    selection = {"method": "mutual_information", "k": 60}
    study = make_study(
        tmp_path, rows, targets=MULTILABEL, models=models, selection=selection, split={"folds": 2}
    )
    made = run_steps(study).table("predictions")[100:120].drop(columns=["id", "label"])
    model = corpusmill.load_model(study / "results/targets/label/model")
    again = model.predict(sorted(study.glob("pages/1*")))[made.columns]
    pd.testing.assert_frame_equal(again, made.reset_index(drop=True))
    assert (marks(made["label_predicted"]) == marks(wanted))["cats"].mean() > 0.8


def test_a_wrong_label_comes_first_in_a_review(tmp_path):
    rows = tagged_rows(150)
    wrong = next(row for row in rows if row["label"] == "cats|dogs" and row["part"] == "train")
    wrong["label"] = "cats"
    run_steps(make_study(tmp_path, rows, targets=MULTILABEL, models=None, split={"column": "part"}))
    sheet = pd.read_csv(corpusmill.Study(tmp_path).label(1, method="review").path)
    assert sheet[["id", "label_given", "label_predicted"]].iloc[0].tolist() == [
        wrong["id"],
        "cats",
        "cats|dogs",
    ]


def test_labels_with_two_examples_reach_both_sides_and_one_with_one_trains(tmp_path):
    rows, chance = tagged_rows(400, (1, 0.3, 0.1)), random.Random(0)
    for number in range(60):
        for row in chance.sample(rows, 1 + number % 3):
            row["label"] += f"|rare{number}"
    outcome = run_steps(make_study(tmp_path, rows, targets=MULTILABEL, models=["ridge"]))
    parts = outcome.table("split")["part"]
    sizes = pd.DataFrame(rows)["label"].str.get_dummies("|").groupby(parts).sum().T
    assert (sizes["train"] > 0).all()
    assert (sizes["test"][sizes.sum(axis=1) > 1] > 0).mean() > 0.95
    assert (parts == "test").sum() == 100
    assert "none" not in set(outcome.table("predictions")["label_predicted"])


def test_shuffled_labels_score_at_chance_and_test_labels_change_no_prediction(tmp_path):
    rows = tagged_rows(400)
    sections = {"targets": MULTILABEL, "models": None, "split": {"column": "part"}}

    def run(shuffled):
        cells = random.Random(0).sample([row["label"] for row in shuffled], len(shuffled))
        for row, cell in zip(shuffled, cells, strict=True):
            row["label"] = cell
        outcome = run_steps(make_study(tmp_path, rows, **sections))
        return outcome, outcome.table("targets/label/predictions").drop(columns="truth")

    assert run([])[1].equals(run([row for row in rows if row["part"] == "test"])[1])
    outcome = run(rows)[0]
    assert outcome.findings("no_better_than_baseline")
    for model in ("ridge", "stack"):
        assert abs(outcome.score("mcc", model=model)) < 0.15
        assert (
            outcome.score("macro_f1", model=model)
            < outcome.score("macro_f1", model="baseline") + 0.03
        )


def test_one_label_alone_is_refused_and_a_fold_may_have_none(tmp_path):
    study = with_cells(tmp_path, ["cats", *["none"] * 29])
    with pytest.raises(UserError, match=r"sheets use 1 label\.\n.*use kind: class"):
        read(study)
    targets = {"label": {"kind": "multilabel", "classes": list(TOPICS)}}
    configure(study, targets=targets, models=None, report="full")
    assert "dogs (0)" in run_steps(study).findings("rare_class")[0]["message"]
