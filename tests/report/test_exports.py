import csv
import io
import re
from xml.etree import ElementTree

import pytest
from studies import invent_rows, make_study, run_steps, write_sheet

from corpusmill.io.tables import print_rows
from corpusmill.report.exports import as_markdown

TARGET = "<script>alert(1)</script>\x07"


@pytest.mark.parametrize("line_break", ["\r", "\n", "\r\n"])
def test_a_line_break_in_a_cell_starts_no_row(line_break):
    print_rows([[f"a{line_break}=1+1", 2]], text := io.StringIO())
    assert text.getvalue() == f'"a{line_break}=1+1",2\n'


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("For <b>x</b> &amp; y", "For &lt;b&gt;x&lt;/b&gt; &amp;amp; y"),
        ("![a](b) *c* _d_ $e$", r"!\[a\](b) \*c\* \_d\_ \$e\$"),
        ("``<i>`", r"\`\`&lt;i&gt;\`"),
        ("a\n\n# b\x1b", "a # b�"),
        ("weekend_gross in `ul > li[x]`", "weekend_gross in `ul > li[x]`"),
    ],
)
def test_markdown_shows_text_as_text(text, markdown):
    assert as_markdown(text) == f"{markdown}\n"


def test_ids_labels_and_names_stay_text_in_every_result(tmp_path):
    rows = [
        {"id": f"{row['id']}\r=1+1", "text": row["text"], TARGET: f"\x1b[2J\x01{row['label']}"}
        for row in invent_rows(60)
    ]
    study = make_study(
        tmp_path,
        documents={"path": "labels.csv"},
        targets={TARGET: {}},
        models=["tree"],
        report="full",
    )
    write_sheet(study / "labels.csv", rows)
    files = run_steps(study).files()
    for name, content in files.items():
        if name.endswith(".csv"):
            table = csv.reader(io.StringIO(content.decode(), newline=""))
            assert not [cell for row in table for cell in row if cell.startswith("=")], name
        if name.endswith((".tex", ".md", ".txt", ".html", ".svg")):
            assert not re.search(rb"[\x00-\x08\x0b-\x1f]", content), name
        if name.endswith((".tex", ".md", ".html", ".svg")):
            assert b"<script" not in content, name
        if name.endswith(".svg"):
            ElementTree.fromstring(content)
    table = csv.DictReader(io.StringIO(files["predictions.csv"].decode(), newline=""))
    assert [row["id"] for row in table] == [row["id"] for row in rows]
