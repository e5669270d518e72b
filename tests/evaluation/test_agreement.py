import numpy as np
import pandas as pd
import pytest
from studies import check, configure, invent_rows, make_study, run_steps, write_sheet

from corpusmill.errors import UserError
from corpusmill.evaluation.agreement import AgreementSettings, measure_agreement
from corpusmill.targets.target import Target

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): four coders, eleven units.
UNITS = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]


def measured(units, kind="class", n_classes=6):
    target = Target("y", kind, "", [] if kind == "number" else list(map(str, range(n_classes))))
    codings = {str(n): dict(zip("abcdefgh", unit, strict=False)) for n, unit in enumerate(units)}
    return measure_agreement(AgreementSettings(target, codings, 0), None)


@pytest.mark.parametrize(
    ("kind", "alpha"), [("class", 0.743), ("ordinal", 0.815), ("number", 0.849)]
)
def test_alpha_equals_krippendorffs_published_example(kind, alpha):
    found = measured([list(map(float, unit)) for unit in UNITS], kind)
    assert found.overall[0].alpha == pytest.approx(alpha, abs=5e-4)


def test_a_class_or_a_label_has_the_alpha_of_having_it_or_not():
    units = [list(map(float, unit)) for unit in UNITS]
    alone = measured([[float(each == 2) for each in unit] for unit in units]).overall[0].alpha
    assert measured(units).overall[3].alpha == pytest.approx(alone)
    as_sets = [[(int(each), 0) if each == 2 else (int(each),) for each in unit] for unit in units]
    assert measured(as_sets, "multilabel").overall[1].alpha == pytest.approx(alone)


def test_of_two_coders_each_agrees_with_the_rest_as_they_do_together():
    found = measured([list(map(float, unit[-2:])) for unit in UNITS], "ordinal")
    for rows in found.by_coder.values():
        assert [row.alpha for row in rows] == pytest.approx([row.alpha for row in found.overall])


def simulated(chance, size, kind, n_coders, skill):
    """Each coder sees the truth with probability `skill`, and else draws anew: alpha is skill²."""

    def draw(*shape):
        if kind == "multilabel":
            return chance.random((*shape, 3)) < [0.4, 0.2, 0.08]
        if kind == "number":
            return chance.normal(size=(*shape, 1))
        return chance.choice(3, (*shape, 1), p=[0.6, 0.32, 0.08]) * 1.0

    labels = np.where(
        chance.random((size, n_coders, 1)) < skill, draw(size, 1), draw(size, n_coders)
    )
    as_label = (
        (lambda row: tuple(np.flatnonzero(row))) if kind == "multilabel" else (lambda row: row[0])
    )
    return measured([list(map(as_label, unit)) for unit in labels], kind, 3)


@pytest.mark.parametrize(
    ("kind", "size", "n_coders", "skill"),
    [
        ("class", 30, 2, 0.97),
        ("class", 200, 2, 0.7),
        ("ordinal", 50, 3, 0.85),
        ("multilabel", 30, 2, 0.9),
        ("multilabel", 100, 4, 0.7),
        ("number", 50, 2, 0.9),
    ],
)
def test_the_intervals_hold_and_coders_who_are_alike_are_not_told_apart(
    kind, size, n_coders, skill
):
    chance = np.random.default_rng(0)
    runs = [simulated(chance, size, kind, n_coders, skill) for _ in range(150)]
    wholes = [run.overall[0] for run in runs]
    for place in range(len(runs[0].overall)):
        for rows in ([run.overall for run in runs], [run.by_coder["a"] for run in runs]):
            ends = np.array([own[place].interval for own in rows if own[place].interval])
            assert ((ends[:, 0] <= skill**2) & (skill**2 <= ends[:, 1])).mean() >= 0.9
    alphas, lows, highs = np.array([[row.alpha, row.low, row.high] for row in wholes]).T
    assert np.median(highs - lows) < 1.5 * 3.92 * alphas.std()
    assert np.mean([bool(run.differences) for run in runs]) <= 0.05


def coded_by_three():
    rows = invent_rows(60)
    coded = [row | {"coder": "A"} for row in rows] + [row | {"coder": "B"} for row in rows[1:]]
    return rows, coded + [row | {"coder": "C", "label": "fish"} for row in rows[:45]]


def test_coders_give_a_majority_a_tie_goes_to_review_and_the_report_names_who_differs(tmp_path):
    rows, coded = coded_by_three()
    outcome = run_steps(make_study(tmp_path, coded, report="full"))
    labels = outcome.table("predictions")["label"][:60].fillna("tie").tolist()
    assert labels == ["tie"] + [row["label"] for row in rows[1:]]
    review = pd.read_csv(outcome.folder / "targets/label/review.csv")
    assert review.iloc[0][["id", "reason"]].tolist() == ["000.html", "the coders are tied"]
    assert outcome.findings("low_agreement")
    assert outcome.findings("tied_labels")[0]["ids"] == ["000.html"]
    assert "Between the model and a coder" in outcome.report
    assert (
        "C gives fish to 100.0% of documents, where the others give it to 33.3%" in outcome.report
    )
    assert "coded by 3 coders" in (outcome.folder / "methods.md").read_text()
    table = outcome.table("targets/label/agreement").set_index(["coder", "class"])
    assert table.loc[("C", "fish"), ["documents", "share"]].tolist() == [45, 1]


@pytest.mark.parametrize("rule", ["majority", "dawid_skene"])
def test_a_column_for_each_coder_gives_the_same_results_as_a_row_for_each(tmp_path, rule):
    _, coded = coded_by_three()
    sections = {"targets": {"label": {"combine": rule}}, "split": {"column": "part"}}
    by_row = run_steps(make_study(tmp_path, coded, **sections)).files()
    wide = pd.DataFrame(coded).pivot(
        index=["id", "part", "author"], columns="coder", values="label"
    )
    wide[["C", "A", "B"]].assign(label="unused").to_csv(tmp_path / "labels.csv", sep=";")
    configure(tmp_path, labels={"path": "labels.csv", "coder_columns": list("CAB")}, **sections)
    by_column = run_steps(tmp_path).files()
    assert [name for name in by_row if by_row[name] != by_column[name]] == ["provenance.json"]


@pytest.mark.parametrize("unlabelled", [0, 200])
def test_tied_documents_count_in_a_share_by_their_votes(tmp_path, unlabelled):
    rows = invent_rows(150)
    coded = [row | {"coder": "A"} for row in rows]
    coded += [row | {"coder": "B", "label": row["label"].replace("fish", "cats")} for row in rows]
    labels = {"path": "labels.csv", "sampling": "random"}
    outcome = run_steps(make_study(tmp_path, coded, unlabelled, labels=labels, report="full"))
    fish = outcome.json("targets/label/prevalence")["fish"]
    assert fish["low"] - 1e-9 <= 1 / 6 <= fish["high"] + 1e-9
    assert not outcome.findings("blank_rows")


def test_a_slip_in_a_coders_column_is_refused_with_its_row_and_column(tmp_path):
    rows = [{"id": row["id"], "text": "a", "A": "x", "B": "y"} for row in invent_rows(6)]
    rows[2]["B"] = "z"
    labels = {"path": "labels.csv", "coder_columns": ["A", "B"]}
    study = make_study(tmp_path, rows, labels=labels, targets={"label": {"classes": ["x", "y"]}})
    with pytest.raises(UserError, match='row 4, column B: label is "z"'):
        check(study)
    configure(study, labels=labels | {"coder_columns": ["A", "Bb"]})
    with pytest.raises(UserError, match=r'coder_columns needs a column "Bb"'):
        check(study)


@pytest.mark.parametrize("size", [1, 3, 4, 5, 8])
def test_agreement_is_reported_however_few_the_labels(tmp_path, size):
    rows = invent_rows(size + 1)
    study = make_study(tmp_path, rows, models=None, report="full")
    coded = [row | {"coder": name} for row in rows for name in "AB"]
    write_sheet(study / "labels.csv", [*coded[:-1], coded[-1] | {"label": "other"}])
    outcome = run_steps(study)
    assert outcome.table("targets/label/agreement")["documents"][0] == size + 1
    assert "Krippendorff's alpha" in (outcome.folder / "summary.txt").read_text()
    assert bool(outcome.findings("too_few_labels")) == (size < 4)
