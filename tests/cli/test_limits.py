"""Each oversized or damaged input ends with exit code 2 and one message."""

import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from studies import configure, invent_rows, make_study, refusal, run_steps

from corpusmill.errors import UserError
from corpusmill.io.sheets import read_sheet
from corpusmill.models.saved.file import read_model, write_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
SHEET = "xl/worksheets/sheet1.xml"


def repack(path, name, change):
    """Rewrite one member of a zip, from the pieces that `change` makes of its bytes."""
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for each, content in members.items():
            with archive.open(each, "w") as file:
                file.writelines(change(content) if each == name else [content])


def workbook(path, **cells):
    book = openpyxl.Workbook()
    for row in [("id", "label"), ("000.html", "cats")]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)


def swollen(path):
    workbook(path)
    repack(path, SHEET, lambda xml: [xml, *[b" " * 10**7] * 110])


def understated(path):
    swollen(path)
    size = zipfile.ZipFile(path).getinfo(SHEET).file_size.to_bytes(4, "little")
    path.write_bytes(path.read_bytes().replace(size, (900).to_bytes(4, "little")))


def one_text_many_times(path):
    workbook(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
    rows = b'<row><c t="s"><v>0</v></c></row>' * 10**6
    repack(path, SHEET, lambda xml: [xml.replace(b"</sheetData>", rows + b"</sheetData>")])


def repeated_rows(path):
    pd.DataFrame({"id": ["a"], "label": ["b"]}).to_excel(path, index=False, engine="odf")
    row = (
        b'<table:table-row table:number-rows-repeated="1000000">'
        b'<table:table-cell table:number-columns-repeated="16000" office:value-type="float" '
        b'office:value="1"/></table:table-row></table:table>'
    )
    repack(path, "content.xml", lambda xml: [xml.replace(b"</table:table>", row)])


def cut(path):
    workbook(path)
    path.write_bytes(path.read_bytes()[:2000])


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("a.xlsx", swollen, "unpacks to 1,100 MB, over the limit of 250 MB"),
        ("a.xlsx", understated, "cannot be read as a .xlsx file"),
        ("a.xlsx", lambda path: workbook(path, XFD1048576="x"), '"Sheet": the workbook is over'),
        ("a.xlsx", lambda path: workbook(path, Z500000="x"), "limit of 10,000,000 cells"),
        ("a.xlsx", one_text_many_times, "250 MB of text"),
        ("a.ods", repeated_rows, "a.ods: the workbook is over the limit"),
        ("a.xlsx", cut, "cannot be read as a .xlsx file"),
        ("a.xls", lambda path: path.write_bytes(bytes(range(256)) * 9), "cannot be read as a .xls"),
        ("a.csv.gz", lambda path: path.write_bytes(gzip.compress(b"," * 10**7) * 300), "50 times"),
        ("a.jsonl", lambda path: path.write_text("[" * 10**6), "nested too deeply"),
        (
            "a.parquet",
            lambda path: pq.write_table(pa.table({"id": pa.nulls(10**8)}), path),
            "50 times",
        ),
    ],
)
def test_a_table_past_a_limit_or_damaged_is_refused(tmp_path, name, write, message):
    study = make_study(tmp_path, labels={"path": name})
    write(study / name)
    assert message in refusal("run", study)


def test_a_stray_cell_within_the_limit_keeps_its_row_number(tmp_path):
    workbook(tmp_path / "a.xlsx", A1048576="last")
    sheet = read_sheet(tmp_path / "a.xlsx", ["id"])
    assert (sheet.column("id"), list(sheet.row_numbers)) == (["000.html", "last"], [2, 1048576])


MULTIPLYING = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MULTIPLYING, "over the limit of 500 kB"),
        (MULTIPLYING.replace("\n", "\n  ").replace("a0:", "? a0:") + "\n: x", "limit of 500 kB"),
        ("note: &a [*a]", "line 1: the config is nested over the limit of 20 levels"),
        ("features: &a {declared: *a}", "nested over the limit"),
        ("note: " + "[" * 100_000, "nested over the limit"),
        ("note: " + "x" * 10**7, "over the limit of 500 kB"),
        (
            "documents: {path: pages}\nfeatures: {declared: {a: {count: a, bins: 9999999999}}}",
            "should be less than or equal to 10000",
        ),
    ],
    ids=["aliases", "aliases in a key", "circle", "circle of keys", "deep", "long", "bins"],
)
@pytest.mark.parametrize("is_option", [False, True])
def test_a_config_past_a_limit_is_refused(tmp_path, text, message, is_option):
    configure(tmp_path)
    (tmp_path / "config/config.yaml").write_text(text)
    options = ["--configfile", tmp_path / "config/config.yaml"] * is_option
    assert message in refusal("run", tmp_path, *options)


def test_ngrams_longer_than_any_text_cost_nothing(tmp_path):
    features = {"use": ["words"], "words": {"ngrams": 10**12}}
    assert run_steps(make_study(tmp_path, features=features)).score("accuracy") > 0.6


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("tree"), invent_rows(60), models=["tree"])
    return run_steps(study).folder / "targets/label/model"


def with_array(field, change):
    def tamper(path):
        contents = json.loads(zipfile.ZipFile(path).read("contents.json"))

        def changed(content):
            np.save(saved := io.BytesIO(), change(np.load(io.BytesIO(content))))
            return [saved.getvalue()]

        repack(
            path, contents["model"]["model"]["members"][0]["fitted"]["predictor"][field], changed
        )

    return tamper


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (with_array("children", lambda each: np.where(each > 1, 0, each)), "damaged"),
        (with_array("children", lambda each: each + 10**6), "damaged"),
        (with_array("features", lambda each: each + 10**6), "damaged"),
        (with_array("values", lambda each: each[:1]), "damaged"),
        (lambda path: repack(path, "contents.json", lambda _: [b"[" * 10**6]), "damaged"),
        (
            lambda path: repack(path, "contents.json", lambda own: [own, *[b" " * 10**7] * 110]),
            "unpacks to 1,100 MB",
        ),
    ],
    ids=["cycle", "child outside", "feature outside", "too few values", "deep", "swollen"],
)
def test_a_model_that_is_unsound_or_past_a_limit_is_refused(tmp_path, tree, tamper, message):
    (tmp_path / "model").write_bytes(tree.read_bytes())
    tamper(tmp_path / "model")
    assert message in refusal("predict", tmp_path / "model", FIXTURES / "format-1/new.csv")


def test_a_flipped_bit_is_refused_unless_the_model_is_the_same(tmp_path, tree):
    original, chance, refused = tree.read_bytes(), random.Random(0), 0
    write_model(tmp_path / "expected", read_model(tree))
    for _ in range(1500):
        content = bytearray(original)
        content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
        (tmp_path / "model").write_bytes(content)
        try:
            write_model(tmp_path / "again", read_model(tmp_path / "model"))
            assert (tmp_path / "again").read_bytes() == (tmp_path / "expected").read_bytes()
        except UserError:
            refused += 1
    assert refused > 750
