import pandas as pd
import pytest
from studies import configure, invent_rows, make_study, run_steps, write_sheet


def test_every_file_has_a_row_and_every_readable_one_a_prediction(tmp_path):
    study = make_study(tmp_path, unlabelled=1)
    pages = study / "pages"
    (pages / "900_files").mkdir()
    for name, content in {
        "900_files/frame.html": b"x",
        ".DS_Store": b"x",
        "a.png": b"x",
        "blob": bytes(99),
        "zero.txt": b"",
    }.items():
        (pages / name).write_bytes(content)
    (pages / "gone.html").symlink_to("nowhere")
    outcome = run_steps(study)
    statuses = outcome.table("documents").set_index("id")["status"]
    assert statuses[statuses != "ok"].to_dict() == {
        ".DS_Store": "skipped",
        "900_files/frame.html": "skipped",
        "a.png": "skipped",
        "blob": "skipped",
        "gone.html": "failed",
        "zero.txt": "empty",
    }
    predictions = outcome.table("predictions")
    assert list(predictions.columns) == [
        *("id", "label", "label_predicted", "label_confidence"),
        *("label_p_cats", "label_p_dogs", "label_p_fish"),
    ]
    assert list(predictions["id"]) == list(statuses[statuses.isin(["ok", "empty"])].index)
    assert predictions["label_predicted"].notna().all()
    assert outcome.findings("unreadable")[0]["ids"] == ["gone.html"]


def test_a_labelled_documents_prediction_is_from_a_model_that_did_not_see_it(tmp_path):
    rows = [
        row | {"label": "ab"[hash_bit]}
        for row, hash_bit in zip(invent_rows(80), [0, 1, 1, 0, 1] * 16, strict=True)
    ]
    outcome = run_steps(make_study(tmp_path, rows, models={"knn": {"n_neighbors": 1}}))
    assert outcome.metrics()["chosen"] == "knn"
    labelled = outcome.table("predictions").dropna()
    assert (labelled["label"] == labelled["label_predicted"]).mean() < 0.75


def test_targets_may_label_different_documents(tmp_path):
    rows = [
        row | {"box office/$": row["price"] if n % 2 else ""}
        for n, row in enumerate(invent_rows(60))
    ]
    outcome = run_steps(
        make_study(
            tmp_path,
            rows,
            targets={"label": {}, "box office/$": {"kind": "number"}},
            models=["svm"],
        )
    )
    predictions = outcome.table("predictions")
    assert predictions["box office/$"].notna().sum() == 30
    assert (predictions["box office/$_low"] <= predictions["box office/$_high"]).all()
    metrics = outcome.metrics("box_office__")
    assert metrics["n_train"] + metrics["n_test"] == 30


def test_cross_validation_pools_one_test_prediction_per_document(tmp_path):
    outcome = run_steps(make_study(tmp_path, split={"scheme": "cross_validation", "folds": 3}))
    held = outcome.table("targets/label/predictions").query("model == 'naive_bayes'")
    assert (len(held), held["id"].nunique(), set(held["part"])) == (60, 60, {"test"})
    assert outcome.score("accuracy") == pytest.approx((held["truth"] == held["prediction"]).mean())


def test_without_a_test_part_there_is_no_independent_score(tmp_path):
    outcome = run_steps(make_study(tmp_path, split={"test_size": 0}))
    assert outcome.metrics()["models"]["naive_bayes"]["test"] is None
    assert "no independent score" in outcome.report


def test_a_table_of_texts_gives_the_same_as_a_folder(tmp_path):
    from_folder = run_steps(make_study(tmp_path, unlabelled=0)).table("predictions")
    configure(tmp_path, documents={"path": "labels.csv"})
    assert run_steps(tmp_path).table("predictions").equals(from_folder)


def test_a_study_without_labels_gives_features_and_drops_old_models(tmp_path):
    run_steps(make_study(tmp_path))
    configure(tmp_path, labels=None, targets=None)
    outcome = run_steps(tmp_path)
    assert len(outcome.table("features")) == 66
    assert not [
        name for name in outcome.files() if name.startswith(("targets", "predictions", "split"))
    ]


def test_sheet_columns_are_features_only_when_listed(tmp_path):
    study = make_study(tmp_path, targets={"price": {"kind": "number"}}, models=["ridge"])
    assert "stars" not in run_steps(study).table("features")
    configure(
        study,
        targets={"price": {"kind": "number"}},
        models=["ridge"],
        features={"use": ["columns"], "columns": ["stars", "label"]},
    )
    outcome = run_steps(study)
    assert list(outcome.table("scaled")) == [
        "id",
        "stars",
        "label=cats",
        "label=dogs",
        "label=fish",
    ]
    top = outcome.table("targets/price/coefficients").iloc[0]
    assert (top["feature"], top["per"], top["coefficient"]) == (
        "stars",
        "unit",
        pytest.approx(100, abs=5),
    )


def test_markup_and_formulas_in_labels_stay_text(tmp_path):
    names = {"cats": "<script>alert(1)</script>", "dogs": "=1+1", "fish": "$a_b$"}
    outcome = run_steps(
        make_study(tmp_path, [row | {"label": names[row["label"]]} for row in invent_rows(60)])
    )
    assert "<script" not in outcome.report
    assert "&lt;script&gt;" in outcome.report
    assert set(outcome.table("predictions")["label"].dropna()) == set(names.values())
    assert "'=1+1" in set(pd.read_csv(outcome.folder / "predictions.csv")["label"])
    assert "\n'=1+1," in (outcome.folder / "tables/label-confusion.csv").read_text()
    assert r"\$a\_b\$" in (outcome.folder / "tables/label-confusion.tex").read_text()


def test_flaws_in_the_labels_are_reported_and_the_run_goes_on(tmp_path):
    rows = invent_rows(60)
    rows[1] |= {"label": "newts"}
    rows[2] |= {"label": "Fish"}
    rows[5] |= {"text": rows[8]["text"], "label": rows[8]["label"]}
    study = make_study(
        tmp_path,
        rows,
        split={"column": "part", "group_column": "author"},
        features={"declared": {"x": {"count": "blink"}}},
    )
    write_sheet(study / "labels.csv", [*rows, rows[0] | {"id": "lost.html"}])
    outcome = run_steps(study)
    assert outcome.findings("rare_class")[0]["ids"] == ["001.html"]
    assert outcome.findings("unmatched_label")[0]["ids"] == ["lost.html"]
    assert outcome.findings("duplicate_across_split")[0]["ids"] == ["008.html"]
    assert outcome.findings("group_leak")[0]["severity"] == "serious"
    assert '"Fish" as "fish"' in outcome.findings("merged_spellings")[0]["message"]
    assert len(outcome.findings("dead_feature")) == 1
    assert outcome.metrics()["n_train"] == 44
    assert len(outcome.table("predictions")) == 66
