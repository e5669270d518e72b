import pandas as pd
import pytest
from studies import check, configure, invent_rows, make_study, run_steps, write_pages, write_sheet

import corpusmill
from corpusmill.cli import main

ROWS = [
    row | {"id": row["id"][:3], "party": "ab"[n % 10 == 0], "year": 2000 + n % 4}
    for n, row in enumerate(invent_rows(400))
]
TRUTH = {row["id"]: row["label"] for row in ROWS}
UNLABELLED = {
    "documents": {"path": "texts.csv"},
    "labels": None,
    "targets": {"pet": {"classes": ["cats", "dogs", "fish"]}},
}


@pytest.fixture
def study(tmp_path):
    write_sheet(tmp_path / "texts.csv", ROWS)
    configure(tmp_path, **UNLABELLED)
    return tmp_path


def label(study, size, *options, labels=TRUTH):
    assert main(["label", str(study), "--size", str(size), *options]) == 0
    path = max(study.glob("rounds/[0-9]*.csv"))
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
    if labels:
        sheet.assign(pet=sheet["id"].map(labels)).to_csv(path, index=False)
    return sheet


def test_rounds_need_no_label_and_no_run_and_never_meet(study, capsys):
    first = label(study, 100, labels=None)
    assert list(first) == ["id", "pet", "sampling", "probability", "text"]
    assert first.iloc[:, 1:4].drop_duplicates().to_numpy().tolist() == [["", "random", "0.25"]]
    assert first["text"].tolist() == [ROWS[int(id)]["text"] for id in first["id"]]
    assert not first["id"].is_monotonic_increasing
    before = (study / "rounds/01.csv").read_bytes()
    second = label(study, 500, labels=None)
    assert (len(second), set(first["id"]) & set(second["id"])) == (300, set())
    assert "100 blank rows" in capsys.readouterr().out
    assert (study / "rounds/01.csv").read_bytes() == before
    assert not (study / "results").exists()
    assert main(["label", str(study), "--size", "1"]) == 2


def test_a_round_by_a_column_takes_equally_many_and_is_weighted_back(study):
    sheet = label(study, 60, "--by", "party")
    assert sheet["probability"].astype(float).round(4).value_counts().to_dict() == {
        0.75: 30,
        0.0833: 30,
    }
    rows = [row | {"label": "fish" if row["party"] == "b" else "cats"} for row in ROWS]
    sheet.assign(pet=[rows[int(id)]["label"] for id in sheet["id"]]).to_csv(study / "rounds/01.csv")
    share = run_steps(study := configured(study, report="full")).json("targets/pet/prevalence")
    assert share["fish"]["estimate"] == pytest.approx(0.1, abs=0.03)


def configured(study, **sections):
    configure(study, **UNLABELLED | sections)
    return study


@pytest.mark.parametrize(
    "split", [{}, {"group_column": "author"}, {"scheme": "cross_validation", "folds": 2}]
)
def test_chosen_rows_only_train_and_no_round_moves_an_earlier_row(study, split):
    label(configured(study, split=split), 80)
    before = run_steps(study).table("split").set_index("id")
    chosen = label(study, 40, "--method", "uncertain")["id"]
    label(study, 40)
    outcome = run_steps(study)
    after = outcome.table("split").set_index("id")
    assert after["part"][before.index].equals(before["part"])
    assert after.loc[chosen, ["part", "sampling"]].drop_duplicates().to_numpy().tolist() == [
        ["train", "chosen"]
    ]
    trained = after.query("part == 'train' and not left_out")
    assert "scheme" in split or not set(trained["group"]) & set(
        after.query("part == 'test'")["group"]
    )
    assert outcome.metrics("pet")["n_test"] == pytest.approx(
        120 if "scheme" in split else 30, abs=12
    )
    assert not outcome.findings("duplicate_across_split")
    score = outcome.report.split("The score to quote")[1].split("</details>")[0]
    assert "The 40 chosen labels served for training only." in score


def test_no_test_label_has_a_say_in_what_is_uncertain(study):
    configured(study, labels={"path": "labels.csv"}, split={"column": "part"})
    training = [{"id": id, "pet": TRUTH[id], "part": "train"} for id in list(TRUTH)[:80]]
    outcomes = []
    for labels in (TRUTH, dict.fromkeys(TRUTH, "fish")):
        tested = [{"id": id, "pet": labels[id], "part": "test"} for id in list(TRUTH)[80:120]]
        write_sheet(study / "labels.csv", training + tested)
        outcome = run_steps(study)
        outcomes.append((outcome.table("uncertainty"), outcome.table("predictions")[120:]))
    (first, predicted), (second, swayed) = outcomes
    assert first.equals(second)
    assert (first["pet"].isna().sum(), first["pet"].max()) == (120, 1)
    assert not predicted.equals(swayed)


def test_a_review_shows_the_guess_overrules_the_label_and_moves_no_row(study):
    first = label(
        configured(study, models=["svm"]),
        200,
        labels=TRUTH | dict.fromkeys(list(TRUTH)[::10], "dogs"),
    )
    before = run_steps(study).table("split")
    wrong = {id for id in first["id"] if int(id) % 10 == 0 and TRUTH[id] != "dogs"}
    sheet = label(study, 10, "--method", "review")
    assert list(sheet)[:4] == ["id", "pet", "pet_given", "pet_predicted"]
    assert len(set(sheet["id"]) & wrong) >= 7
    assert not set(sheet["id"]) & set(before.query("part == 'test'")["id"])
    outcome = run_steps(study)
    assert outcome.table("predictions").set_index("id")["pet"][sheet["id"]].tolist() == [
        TRUTH[id] for id in sheet["id"]
    ]
    assert outcome.table("split").equals(before)
    assert "Tied or doubted labels (10) were reviewed" in outcome.report


def test_a_round_by_group_that_was_stopped_halfway_is_said_to_be_weighted(study):
    sheet = label(configured(study, estimate={"by": ["party"]}), 160, "--by", "party")
    sheet.assign(pet=sheet["id"][:80].map(TRUTH)).to_csv(study / "rounds/01.csv", index=False)
    assert "once weighted by the inverse of their probability" in run_steps(study).report


def test_a_misspelt_column_is_looked_for_in_the_table_that_has_its_like(study):
    label(study, 60)
    with pytest.raises(corpusmill.UserError, match=r'texts\.csv has none.\nDid you mean "year"'):
        check(configured(study, estimate={"by": ["yaer"]}))


def test_blank_rows_of_a_random_round_are_reported(study):
    sheet = label(study, 90)
    sheet.assign(pet=sheet["id"][:60].map(TRUTH)).to_csv(study / "rounds/01.csv", index=False)
    [finding] = run_steps(study).findings("blank_rows")
    assert (finding["ids"], "30 in rounds/01.csv" in finding["message"]) == (
        sheet["id"][60:].tolist(),
        True,
    )


def test_a_round_as_a_spreadsheet_saves_it_reads_the_same(study):
    sheet = label(study, 70)
    expected = check(study).sheets.origins
    (study / "rounds/01.csv").unlink()
    saved = sheet.assign(pet=sheet["id"].map(TRUTH).str.upper(), probability=0.175)
    saved.to_csv(
        study / "rounds/01 final.csv", sep=";", decimal=",", encoding="utf-8-sig", index=False
    )
    (study / "rounds/~$01.xlsx").write_text("lock")
    assert check(study).sheets.origins == expected


def test_a_rounds_text_is_the_pages_fits_a_cell_and_is_no_formula(tmp_path):
    study = make_study(
        tmp_path, unlabelled=0, documents={"path": "."}, split={"group_column": "author"}
    )
    write_pages(
        study / "pages", [{"id": "a.html", "text": "=1+1"}, {"id": "b.html", "text": "😀" * 20_000}]
    )
    sheet = pd.read_csv(corpusmill.Study(study).label(5).path).sort_values("id")
    assert sheet["text"].iloc[0] == "'=1+1"
    assert 32_000 < len(sheet["text"].iloc[1].encode("utf-16-le")) / 2 <= 32_767
    assert sheet["author"].isna().all()
    assert len(check(study).entries) == 62


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", "0"], "Give a number"),
        (["--size", "9", "--method", "uncertain"], "Run it first"),
        (["--size", "9", "--by", "parrty"], 'Did you mean "party"'),
        (["--size", "9", "--by", "author"], "67 groups"),
    ],
)
def test_a_round_that_cannot_be_drawn_writes_nothing(study, capsys, options, message):
    assert main(["label", str(study), *options]) == 2
    assert message in capsys.readouterr().err
    assert not (study / "rounds").exists()


def test_estimates_go_by_the_documents_own_columns(study):
    estimate = {"by": ["party", "Party:year"], "regress": ["party + year"], "cluster": "author"}
    label(configured(study, estimate=estimate), 120)
    outcome, api = run_steps(study), corpusmill.Study(study)
    table = api.estimates("pet")
    assert list(table) == [
        "by",
        "value",
        "class",
        "counted",
        "estimate",
        "low",
        "high",
        "documents",
        "labelled",
    ]
    assert table.query("by == 'party'").groupby("value")["documents"].first().to_dict() == {
        "a": 360,
        "b": 40,
    }
    assert "b, 2002" in set(table["value"])
    assert api.regression("pet")["term"].tolist() == ["Intercept", "party[T.b]", "year"] * 3
    predictions = api.predictions()
    assert list(predictions)[4:] == [
        "pet_p_cats",
        "pet_p_dogs",
        "pet_p_fish",
        "party",
        "year",
        "author",
    ]
    assert predictions.iloc[:, 4:7].sum(axis=1).tolist() == pytest.approx([1] * 400)
    assert {
        "figures/pet-estimates-Party_year-1.svg",
        "tables/pet-regression-1.tex",
    } <= outcome.files().keys()
    assert "more random labels would halve them" in outcome.report


def test_a_round_is_dealt_out_and_the_coders_sheets_count_as_one_random_draw(study):
    label(study, 40)
    first = run_steps(study).table("split")
    sheet = label(study, 100, "--coders", "3", "--overlap", "10", labels=None)
    assert sheet["coder"].value_counts().to_dict() == {"coder1": 40, "coder2": 40, "coder3": 40}
    assert sheet["id"].value_counts().value_counts().to_dict() == {1: 90, 3: 10}
    assert len(list(study.glob("rounds/02-coder?.html"))) == 3
    for coder, own in sheet.assign(pet=sheet["id"].map(TRUTH)).groupby("coder"):
        own.drop(columns="text").to_csv(study / f"rounds/02-{coder}.csv", index=False)
    for _ in range(2):
        inputs = check(study)
        draws = inputs.sheets.origins["pet"].draws
        assert [(len(each.weights), each.is_sure) for each in draws] == [(40, True), (100, True)]
        assert set(inputs.sheets.labels.rounds.values()) == {1, 2}
        (study / "rounds/02.csv").unlink(missing_ok=True)
    outcome = run_steps(study)
    assert outcome.table("targets/pet/agreement").iloc[0][["documents", "alpha"]].tolist() == [
        10,
        1,
    ]
    assert first.merge(outcome.table("split"), on=["id", "part"]).shape[0] == 40


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--overlap", "2"], "Add --coders"),
        (["--coders", "2", "--overlap", "11"], "from 0 to 10"),
        (["--coders", "0"], "from 1 to 100"),
        (["--coders", "ana,Ana"], "repeats one"),
        (["--coders", "2", "--method", "review"], "has one coder"),
    ],
)
def test_a_round_that_cannot_be_dealt_is_refused(study, capsys, options, message):
    assert main(["label", str(study), "--size", "10", *options]) == 2
    assert message in capsys.readouterr().err
    assert not (study / "rounds").exists()


def test_ties_are_offered_until_they_are_settled_and_settling_them_moves_no_row(study):
    configure(study, **UNLABELLED | {"targets": {"pet": {}, "size": {}}})
    sheet = label(study, 120, "--coders", "2", "--overlap", "120", labels=None)
    numbers, is_second = sheet["id"].astype(int), sheet["coder"] == "coder2"
    sheet["pet"] = sheet["id"].map(TRUTH).mask(is_second & (numbers % 5 == 0), "other")
    sheet["size"] = (numbers % 3 // 2).mask(is_second & (numbers % 10 == 0), 2)
    sheet.to_csv(study / "rounds/01.csv", index=False)
    tied = set(sheet["id"][numbers % 5 == 0])
    assert set(label(study, 200, "--method", "review", labels=None)["id"]) == tied
    outcome = run_steps(study)
    before = outcome.table("split")
    assert tied & set(before["id"][before["part"] == "test"])
    assert f"--size {len(tied)}`." in outcome.findings("tied_labels")[0]["message"]
    review = label(study, len(tied), "--method", "review", labels=None)
    assert (set(review["id"]), set(review["pet_predicted"])) == (tied, {""})
    review = review.assign(
        pet="cats", size=review["size_given"].str.contains("coder").map({True: 0})
    )
    review.to_csv(study / "rounds/03.csv", index=False, float_format="%d")
    outcome = run_steps(study)
    assert not outcome.findings("tied_labels")
    assert len(before.merge(outcome.table("split"), on=["id", "part"])) == len(before) < 120
