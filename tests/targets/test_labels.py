import pytest

from corpusmill.config.sections import LabelSheets
from corpusmill.corpus.columns import read_column
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.records import Records, match_sheet
from corpusmill.errors import UserError
from corpusmill.io.sheets import Sheet, as_columns
from corpusmill.targets.section import TargetSection
from corpusmill.targets.target import read_target


def records(rows, files=None):
    sheet = Sheet(
        "labels.csv", ["id", "y"], as_columns(rows, 2), list(range(2, len(rows) + 2)), True
    )
    files = files or [row[0] for row in rows]
    return Records([match_sheet(sheet, "id", Matcher(files, are_files=True))], LabelSheets())


def column(cells):
    return records([[str(number), cell] for number, cell in enumerate(cells)])


def labels(cells, **section):
    read = read_target("y", TargetSection(**section), column(cells))
    return [read.target.classes[int(value)] for value in read.values.values()], read


def test_spellings_of_a_class_are_merged_into_the_commonest():
    names, read = labels(["spam", "spam ", "Spam", "ham"])
    assert names == ["spam", "spam", "spam", "ham"]
    assert read.coded.merged == {"spam": ["Spam"]}


def test_only_a_blank_is_a_missing_class():
    assert labels(["None", "NA", "", "3", "3.1", "3.10"])[0] == ["None", "NA", "3", "3.1", "3.10"]


def test_a_scale_is_ordered_by_value_and_knows_missing_cells():
    names, read = labels(["10", "NA", "2", "-1", "N/A"], kind="ordinal")
    assert (names, read.target.classes) == (["10", "2", "-1"], ["-1", "2", "10"])
    assert labels(["1.0", "2"], kind="ordinal", classes=["1", "2"])[0] == ["1", "2"]


def test_a_scale_of_words_needs_its_order():
    with pytest.raises(UserError, match="from lowest to highest"):
        labels(["low", "high"], kind="ordinal")


def test_a_label_outside_the_classes_is_refused_with_its_row():
    with pytest.raises(
        UserError, match=r'labels\.csv, row 3: y is "6", but the config allows 1, 2'
    ):
        labels(["1", "6"], classes=["1", "2"])


@pytest.mark.parametrize(
    ("given", "file"),
    [
        ("a", "a.html"),
        ("v1.2", "v1.2.txt"),
        ("sub\\b.html", "sub/b.html"),
        ("A.HTML", "a.html"),
        ("b", "sub/b.html"),
        ("pages/a.html", "a.html"),
        ("deep/c.html", "top/deep/c.html"),
    ],
)
def test_an_id_matches_the_one_file_that_fits(given, file):
    assert records([[given, "x"]], ["a.html", "v1.2.txt", "sub/b.html", "top/deep/c.html"]).matched[
        0
    ].documents == [file]


def test_an_id_that_fits_two_files_is_refused_naming_both():
    with pytest.raises(UserError, match=r"north/index\.html, south/index\.html"):
        records([["index.html", "x"]], ["north/index.html", "south/index.html"])


def test_a_sheet_that_matches_nothing_shows_both_kinds_of_id():
    with pytest.raises(UserError, match=r"Its ids are 1; the documents are a\.html"):
        records([["1", "x"]], ["a.html"])


def test_one_id_with_two_labels_is_refused_naming_the_rows():
    with pytest.raises(UserError, match=r"row 4: .* row 2"):
        read_target("y", TargetSection(), records([["a", "x"], ["a", "X"], ["a", "z"]]))


@pytest.mark.parametrize(
    ("cells", "kind", "first"),
    [
        (["1", "NA"], "number", 1),
        (["a|b", "c"], "list", ["a", "b"]),
        (["PG", "13"], "category", "PG"),
        (["1970-01-11"], "date", 10),
        (["May", "June"], "category", "May"),
    ],
)
def test_a_feature_column_gets_its_kind_from_its_cells(cells, kind, first):
    read = read_column("y", column(cells))
    assert (read.kind, read.values["0"]) == (kind, first)


def test_a_slip_in_a_column_of_measurements_is_refused_and_a_row_of_units_is_passed_over():
    with pytest.raises(UserError, match='row 4: y is "#DIV/0!"'):
        read_column("y", column(["1.5", "20", "#DIV/0!"]))
    assert read_column("y", column(["1", "2", "3+"] * 3)).kind == "category"
    assert read_column("y", records([["", "USD"], ["a", "2"]], ["a"])).values == {"a": 2}
