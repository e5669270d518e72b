import json

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from odf import opendocument, table, text
from studies import check, configure, invent_rows, make_study, run_steps

from benchmarks.office_files import zipped
from corpusmill.config.yaml_files import read_yaml
from corpusmill.errors import UserError
from corpusmill.io.sheet_files import is_table
from corpusmill.io.sheets import SheetOptions, read_sheet


def read(tmp_path, content, name="a.csv", known=("id",)):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    sheet = read_sheet(tmp_path / name, known)
    return {title: sheet.column(title) for title in sheet.header if title}


def test_a_quotation_mark_in_an_unquoted_table_swallows_no_row(tmp_path):
    rows = ["id\ttext", 'a\t"Never again', "b\tfine", 'c\ta screen of 27"']
    with pytest.raises(UserError, match="row 2: a quotation mark opens a cell that takes in"):
        read(tmp_path, "\n".join(rows))
    assert read(tmp_path, "\n".join([*rows, 'd\tsay "no"']))["id"] == list("abcd")


def workbook(path, hidden=(), **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.active = len(worksheets) - 1
    book.save(path)
    return path


def test_the_visible_worksheet_is_read_and_two_that_fit_are_refused(tmp_path):
    sheets = {name: [["id", "label"], ["a", name]] for name in ("old", "final")}
    path = workbook(tmp_path / "a.xlsx", ["old"], **sheets)
    assert read_sheet(path, ["id"]).column("label") == ["final"]
    with pytest.raises(UserError, match=r'"old", "final".\nName one in labels\.worksheet'):
        read_sheet(workbook(path, **sheets), ["id"], SheetOptions(None, None, "labels.worksheet"))
    assert read_sheet(path, ["id"], SheetOptions(None, "Old")).column("label") == ["old"]
    with pytest.raises(UserError, match='Did you mean "final"'):
        read_sheet(path, ["id"], SheetOptions(None, "finale"))


@pytest.mark.parametrize("section", ["documents", "labels"])
def test_either_key_names_the_worksheet_of_a_table_of_texts_and_labels(tmp_path, section):
    rows = [["id", "text", "label"], *([x["id"], x["text"], x["label"]] for x in invent_rows(30))]
    workbook(tmp_path / "a.xlsx", old=rows[:20], final=rows)
    sections = {name: {"path": "a.xlsx"} for name in ("documents", "labels")}
    sections[section]["worksheet"] = "final"
    configure(tmp_path, **sections)
    inputs = check(tmp_path)
    assert len(inputs.entries) == len(inputs.sheets.labels.ids) == 30


@pytest.mark.parametrize(
    "content",
    [
        ",review,stars\n0,good,5\n1,bad,1\n",
        '"review"\t"stars"\n"0"\t"good"\t5\n"1"\t"bad"\t1\n',
        "My reviews,,\n,review,stars\n0,good,5\n1,bad,1\n",
    ],
)
def test_a_header_without_a_first_title_is_the_header(tmp_path, content):
    expected = {"row_names": ["0", "1"], "review": ["good", "bad"], "stars": ["5", "1"]}
    assert read(tmp_path, content) == expected


@pytest.mark.parametrize(
    "content",
    [
        'id,label\nId,Which?\n"{""ImportId"":""_id""}","{""ImportId"":""Q1""}"\na,x\nb,y\n',
        "id\tlabel\nstring\tdiscrete\nmeta\tclass\na\tx\nb\ty\n",
        "id\tlabel\nstring\tx y\n\t\na\tx\nb\ty\n",
        "Here is the table:\n\n```csv\nid,label\na,x\nb,y\n```\nAnything else?\n",
        "| id | label |\n|----|:---:|\n| a | x |\n| b | y |\n",
    ],
)
def test_further_header_rows_and_code_fences_are_no_data(tmp_path, content):
    assert read(tmp_path, content) == {"id": ["a", "b"], "label": ["x", "y"]}


def test_rs_bare_na_is_blank_and_its_escaped_quote_is_a_quote(tmp_path):
    content = '"id","label"\n"a",NA\n"b","NA"\n"c","say \\"no\\",NA,"\n'
    assert read(tmp_path, content)["label"] == ["", "NA", 'say "no",NA,']


def test_a_no_break_space_in_the_config_is_a_space_but_within_a_value(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "a:\n~~b:~c~d\n~~e:~[f,~' ~g']~\n".replace("~", "\u00a0"), "utf-8"
    )
    assert read_yaml(tmp_path / "a.yaml", {}) == {"a": {"b": "c\u00a0d", "e": ["f", " \u00a0g"]}}


def test_nested_json_has_dotted_names(tmp_path):
    posts = [{"id": 10**18 + 1, "user": {"name": "ana"}, "tags": [{"text": "x"}, {"text": "y"}]}]
    expected = {"id": [str(10**18 + 1)], "user.name": ["ana"], "tags.text": ["x|y"]}
    for content in (posts, {"result": {"posts": posts}, "ok": True}):
        assert read(tmp_path, json.dumps(content), "a.json", expected) == expected
    pages = json.dumps({"data": posts, "next": 2}) + "\n" + json.dumps({"data": posts})
    assert read(tmp_path, pages, "a.jsonl", expected)["user.name"] == ["ana", "ana"]
    with pytest.raises(UserError, match="line 2 is not valid JSON"):
        read(tmp_path, '{"id": 1}\n{"id": }', "a.jsonl")


def test_a_zip_of_one_table_is_that_table(tmp_path):
    files = {"data/a.csv": "id,label\na,x\n", "README.txt": "", "__MACOSX/._a.csv": ""}
    assert read(tmp_path, zipped(files), "a.zip")["label"] == ["x"]
    assert is_table(tmp_path / "a.zip")
    with pytest.raises(UserError, match="not one table"):
        read(tmp_path, zipped(files | {"b.txt": ""}), "a.zip")
    assert not is_table(tmp_path / "a.zip")


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_spss_and_stata_give_value_labels_where_all_values_have_one(tmp_path, suffix):
    frame = pd.DataFrame({"id": [1, 2, 3], "party": [1, 2, None], "trust": [0, 5, 10]})
    labels = {"party": {1: "left", 2: "right"}, "trust": {0: "none", 10: "full"}}
    path = tmp_path / f"a.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(frame, str(path), variable_value_labels=labels)
    expected = {"id": ["1", "2", "3"], "party": ["left", "right", ""], "trust": ["0", "5", "10"]}
    assert read(tmp_path, path.read_bytes(), path.name) == expected
    with pytest.raises(UserError, match="may be damaged"):
        read(tmp_path, path.read_bytes()[:100], path.name)


def test_a_workbooks_numbers_are_those_that_it_shows(tmp_path):
    path = workbook(tmp_path / "a.xlsx", a=[["id", "score"], [2**52, 0.1 + 0.7]])
    assert list(map(read_sheet(path).column, ["id", "score"])) == [[str(2**52)], ["0.8"]]


def test_serial_dates_have_a_finding(tmp_path):
    rows = [row | {"when": 45300 + place} for place, row in enumerate(invent_rows(30))]
    make_study(tmp_path, rows, unlabelled=0, features={"columns": ["when", "price"]})
    [finding] = run_steps(tmp_path).findings("serial_dates")
    assert "The column when" in finding["message"]


def test_merged_cells_in_ods_speak_for_each_of_their_rows(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a")
    sheet.addElement(blank := table.TableRow(numberrowsrepeated=2))
    blank.addElement(table.TableCell())
    for cells in (["id", "label"], ["a", "x"], ["b", None], ["c", "y"]):
        sheet.addElement(row := table.TableRow())
        row.addElement(table.TableCell(numbercolumnsrepeated=2))
        for cell in cells:
            own = table.TableCell(valuetype="string", numberrowsspanned=1 + (cell == "x"))
            own.addElement(text.P(text=cell))
            row.addElement(own if cell else table.CoveredTableCell())
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "a.ods"))
    assert read_sheet(tmp_path / "a.ods", ["id"]).column("label") == ["x", "x", "y"]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_a_data_frames_index_is_its_ids(tmp_path, orient):
    frame = pd.DataFrame({"label": ["x", "y"]}, index=["a", "b"])
    expected = {"id": ["a", "b"], "label": ["x", "y"]}
    assert read(tmp_path, frame.to_json(orient=orient), "a.json", expected) == expected
    assert read(tmp_path, frame["label"].to_json(), "a.json")["value"] == ["x", "y"]
