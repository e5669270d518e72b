import pandas as pd
import pytest
from studies import configure, invent_rows, make_study, run_steps, write_sheet

from corpusmill.errors import UserError


def with_books(count, rows=None):
    return [row | {"book": f"book {n % count}"} for n, row in enumerate(rows or invent_rows(90))]


def test_a_column_that_decides_the_label_is_a_likely_group_until_it_is_named(tmp_path):
    study = make_study(tmp_path, with_books(15))
    [finding] = run_steps(study).findings("likely_group")
    assert (finding["severity"], "split.group_column to book" in finding["message"]) == (
        "serious",
        True,
    )
    configure(study, split={"group_column": "book"})
    outcome = run_steps(study)
    assert not outcome.findings("likely_group")
    assert (
        "from only 4 groups of book (book "
        in (outcome.folder / "summary.txt").read_text().split("\n")[1]
    )
    assert outcome.findings("few_groups")


def test_a_test_part_of_one_group_has_no_interval_and_says_why(tmp_path):
    outcome = run_steps(make_study(tmp_path, with_books(4), split={"group_column": "book"}))
    assert outcome.metrics()["models"]["naive_bayes"]["interval"] is None
    assert "no interval, since the test documents are all of one group" in outcome.report


def test_labels_without_a_group_are_serious_until_any_table_gives_it(tmp_path):
    rows = with_books(31)
    study = make_study(
        tmp_path,
        rows[:60],
        split={"group_column": "book"},
        documents={"path": "texts.csv"},
        labels={"path": ["labels.csv", "more.csv"]},
    )
    pd.DataFrame(rows[60:])[["id", "label"]].to_csv(study / "more.csv", index=False)
    pd.DataFrame(rows)[["id", "text"]].to_csv(study / "texts.csv", index=False)
    outcome = run_steps(study)
    [finding] = outcome.findings("missing_group")
    assert (finding["severity"], len(finding["ids"])) == ("serious", 30)
    assert "with the same book" not in (outcome.folder / "methods.md").read_text()
    write_sheet(study / "texts.csv", rows)
    assert not run_steps(study).findings("missing_group")


def test_a_column_that_only_labelled_documents_have_is_not_estimated_by(tmp_path):
    with pytest.raises(UserError, match="author, which is blank for most of the unlabelled"):
        run_steps(make_study(tmp_path, estimate={"by": "author"}))
