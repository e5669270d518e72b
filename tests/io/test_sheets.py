import pandas as pd
import pytest

from corpusmill.errors import UserError
from corpusmill.io.sheets import read_sheet

CLEAN = {"id": ["007", "7"], "label": ["NA", "très, bon"]}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,label\n007,NA\n7,"très, bon"\n', "utf-8"),
        ("id;label\r\n007;NA\r\n7;très, bon\r\n", "utf-8-sig"),
        ("id\tlabel\r007\tNA\r7\ttrès, bon\r", "utf-16"),
        ("sep=;\nMy labels, final;\n\n ID ; Label \n007;NA\n;\n\n7; très, bon \n", "utf-8"),
        ('"id","label"\n"1","007","NA"\n"2","7","très, bon"\n', "utf-8"),
        ('id, label,,\n007, NA,,\nid, label,,\n7, "très, bon"\n', "utf-8"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    sheet = read_sheet(tmp_path / "a.csv", CLEAN)
    assert {name: sheet.column(name) for name in CLEAN} == CLEAN


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "jsonl", "parquet"])
def test_other_formats_give_the_same_cells(tmp_path, suffix):
    path, frame = tmp_path / f"a.{suffix}", pd.DataFrame(CLEAN | {"n": [1.0, None]})
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif suffix == "parquet":
        frame.to_parquet(path)
    else:
        with pd.ExcelWriter(str(path)) as book:
            pd.DataFrame({"notes": ["see the next tab"]}).to_excel(book, sheet_name="About")
            frame.to_excel(book, startrow=2, index=False)
    sheet = read_sheet(path, CLEAN)
    assert {name: sheet.column(name) for name in CLEAN} == CLEAN
    assert [cell.removesuffix(".0") for cell in sheet.column("n")] == ["1", ""]


def test_quotes_in_a_tab_separated_file_may_be_literal(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Hi," he said\n2\t"open\n3\tshut\n')
    assert read_sheet(tmp_path / "a.tsv").column("text") == ['"Hi," he said', '"open', "shut"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,label\n1,a\n2,"b\n3,c\n', "row 3: a quotation mark"),
        ("id,label\n1,a\n2,b,c\n", "row 3 has 3 cells"),
        ("id,label\n", "has no rows"),
        ("id,label,label\n1,a,b\n", 'has 2 columns "label"'),
    ],
)
def test_a_broken_sheet_is_refused_with_its_row(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_sheet(tmp_path / "a.csv", CLEAN).column("label")
