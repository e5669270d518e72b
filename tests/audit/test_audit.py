import pandas as pd
import pytest
from studies import configure, invent_rows, make_study, run_steps, write_pages

from corpusmill.errors import UserError


def test_a_clean_study_has_no_finding(tmp_path):
    rows = [row | {"label": ""} if n % 7 < 2 else row for n, row in enumerate(invent_rows(210))]
    study = make_study(
        tmp_path,
        rows,
        0,
        features={"columns": ["price", "author"]},
        models=None,
        report="full",
    )
    assert run_steps(study).json("findings") == []


@pytest.mark.parametrize(
    ("target", "kind", "restated"),
    [
        ("label", "class", lambda row: row["label"].upper()[0]),
        ("label", "class", lambda row: ord(row["label"][0]) + row["price"] / 1000),
        ("price", "number", lambda row: row["price"] ** 2),
    ],
)
def test_a_column_that_restates_the_label_is_a_serious_leak(tmp_path, target, kind, restated):
    rows = [row | {"code": restated(row)} for row in invent_rows(90)]
    study = make_study(
        tmp_path,
        rows,
        targets={target: {"kind": kind}},
        features={"columns": ["code", "author", "text"]},
        models=["svm"],
    )
    outcome = run_steps(study)
    [finding] = outcome.findings("leaky_feature")
    assert (finding["severity"], finding["message"].split()[2]) == ("serious", "code")
    assert outcome.report.index("leaky_feature") < outcome.report.index("95% interval")


def test_a_term_or_a_name_that_gives_the_label_is_reported(tmp_path):
    rows = [
        row
        | {"id": f"{row['label']}-{row['id']}", "text": f"{row['text']} filed under {row['label']}"}
        for row in invent_rows(90)
    ]
    findings = run_steps(make_study(tmp_path, rows)).findings("leaky_feature")
    assert [each["severity"] for each in findings] == ["warning", "note"]
    assert '"cats" marks cats' in findings[0]["message"]


def test_a_rare_class_may_be_a_slip_or_an_amount(tmp_path):
    rows = invent_rows(60)
    rows[3] |= {"label": "ctas"}
    rows = [row | {"price": f"3.{n % 20}"} for n, row in enumerate(rows)]
    outcome = run_steps(make_study(tmp_path, rows, targets={"label": {}, "price": {}}))
    said = " ".join(finding["message"] for finding in outcome.findings("rare_class"))
    assert 'If "ctas", as for 003.html, is a slip for "cats"' in said
    assert "set its kind to number" in said


def test_outliers_gaps_conflicts_and_shift_are_found(tmp_path):
    rows = [row | {"gap": n if n % 3 else ""} for n, row in enumerate(invent_rows(90))]
    rows[4] |= {"price": 9e7}
    rows[6] |= {"text": rows[7]["text"]}
    study = make_study(
        tmp_path, rows, 0, features={"use": ["words"], "columns": ["price", "gap"]}, report="full"
    )
    write_pages(
        study / "pages",
        [row | {"text": row["text"] + " quite another topic"} for row in invent_rows(40, 500)],
    )
    outcome = run_steps(study)
    assert outcome.findings("outlier")[0]["ids"] == ["004.html"]
    assert outcome.findings("outlier")[0]["severity"] == "note"
    assert outcome.findings("conflicting_labels")[0]["ids"] == ["006.html", "007.html"]
    assert "gap (54%)" in outcome.findings("missing_values")[0]["message"]
    assert outcome.findings("shift")


def test_a_label_that_is_far_out_is_a_warning(tmp_path):
    rows = invent_rows(60)
    rows[4] |= {"price": 9e7}
    study = make_study(tmp_path, rows, targets={"price": {"kind": "number"}}, models=["ridge"])
    [finding] = run_steps(study).findings("outlier")
    assert (finding["severity"], finding["ids"]) == ("warning", ["004.html"])


def test_flipped_labels_head_the_review(tmp_path):
    rows = invent_rows(300)
    for row in rows[::21]:
        row["label"] = "dogs"
    review = pd.read_csv(
        run_steps(make_study(tmp_path, rows, report="full", models=None)).folder
        / "targets/label/review.csv"
    )
    assert review["id"][:15].isin([row["id"] for row in rows[::21]]).sum() >= 11


def test_label_next_can_be_filled_in_and_added_and_is_never_overwritten(tmp_path):
    sections = {"split": {"column": "part"}, "report": "full"}
    study = make_study(tmp_path, **sections)
    offered = run_steps(study).folder / "targets/label/label_next.csv"
    sheet = pd.read_csv(offered)
    assert sorted(sheet["id"]) == [f"90{n}.html" for n in range(6)]
    sheet.assign(label=["cats"] * 4 + [""] * 2).to_csv(offered, index=False)
    with pytest.raises(UserError, match=r"has been edited.*\n.*holds labels of yours"):
        run_steps(study)
    offered.rename(study / "more.csv")
    configure(study, labels={"path": ["labels.csv", "more.csv"]}, **sections)
    assert run_steps(study).metrics()["n_train"] == 45 + 4


@pytest.mark.parametrize("name", ["review.csv", "label_next.csv"])
def test_a_note_typed_into_an_offered_sheet_is_never_overwritten(tmp_path, name):
    study = make_study(tmp_path, report="full")
    offered = run_steps(study).folder / "targets/label" / name
    run_steps(study)
    offered.write_text(offered.read_text().replace("excerpt", "excerpt,my notes"))
    with pytest.raises(UserError, match=f"{name} has been edited"):
        run_steps(study)
    offered.unlink()
    run_steps(study)


def test_a_class_that_the_split_leaves_out_of_the_test_is_reported(tmp_path):
    rows = [row | {"part": "train"} if row["label"] == "fish" else row for row in invent_rows(120)]
    [finding] = run_steps(make_study(tmp_path, rows, split={"column": "part"})).findings(
        "rare_class"
    )
    assert "fish (0)" in finding["message"]
