import pandas as pd
import pytest
from studies import invent_rows, make_study, run_steps

from corpusmill.evaluation.agreement import krippendorff_alpha

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): four coders, twelve units.
UNITS = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_alpha_equals_krippendorffs_published_example(level, alpha):
    assert krippendorff_alpha([list(map(float, unit)) for unit in UNITS], level) == pytest.approx(
        alpha, abs=5e-4
    )


def test_coders_give_a_majority_and_a_tie_goes_to_review(tmp_path):
    rows = invent_rows(60)
    coded = [row | {"coder": "A"} for row in rows] + [row | {"coder": "B"} for row in rows[1:]]
    coded += [row | {"coder": "C", "label": "fish"} for row in rows[:45]]
    outcome = run_steps(
        make_study(
            tmp_path, coded, labels={"path": "labels.csv", "coder_column": "coder"}, report="full"
        )
    )
    assert outcome.table("predictions")["label"][:60].fillna("tie").tolist() == ["tie"] + [
        row["label"] for row in rows[1:]
    ]
    assert pd.read_csv(outcome.folder / "targets/label/review.csv").iloc[0][
        ["id", "reason"]
    ].tolist() == ["000.html", "the coders are tied"]
    assert outcome.findings("low_agreement")
    assert "between the model and a coder" in outcome.report
