import gzip
import io
import os
import tarfile
import zipfile
from email.message import EmailMessage

import pandas as pd
import pytest
from builders import blocks_of
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from corpusmill.config.sections import Documents
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.sources import list_source
from corpusmill.errors import UserError
from corpusmill.features.extraction import Extraction, extract
from corpusmill.io.items import Item, Unreadable, digest

PAGE = "<html><p>crème <b>br</b>ûlée</p></html>".encode()
TEXT = "crème brûlée"


def mhtml():
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.set_content(PAGE.decode(), subtype="html", cte="quoted-printable")
    message.add_related(b"GIF89a", "image", "gif")
    return bytes(message)


FILES = {
    "a.HTM": PAGE,
    "b.html.gz": gzip.compress(PAGE),
    "c.mhtml": mhtml(),
    "d.mht": mhtml(),
    "é/no extension": PAGE,
    "shop.html": PAGE,
    "shop_files/frame.html": PAGE,
    "shop-Dateien/x/frame.html": PAGE,
    **dict.fromkeys(
        [".DS_Store", "._a.html", "__MACOSX/a.html", "Thumbs.db", "x.png", "x.pdf", "labels.csv"],
        b"x",
    ),
    "disguised.html": b"%PDF-1.4 ...",
    "zero.html": b"",
    "cut.html.gz": gzip.compress(PAGE)[:-12],
}
EXPECTED = (
    dict.fromkeys(FILES, "skipped")
    | dict.fromkeys(list(FILES)[:6], TEXT)
    | {"zero.html": "", "cut.html.gz": "failed", "disguised.html": "failed", "x.pdf": "failed"}
)


def read(path):
    """Each file's text, or its status if it has none."""
    source = list_source(Documents(path=str(path)), path.parent / "scratch")
    found = dict.fromkeys(source.skipped, "skipped")
    for item in source.items:
        try:
            found[item.id] = load_document(Entry(item.id, (item,)), source.root, Parsing()).text
        except Unreadable as fault:
            found[item.id] = fault.status
    return found


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    elif ".tar" in path.name:
        with tarfile.open(path, "w:" + path.name.partition(".tar")[2].lstrip(".")) as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(f"./{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    else:
        for name, content in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
    return path


@pytest.mark.parametrize("name", ["folder", "a.zip", "a.tar", "a.tar.gz", "a.tar.xz", "a.tar.bz2"])
def test_a_folder_and_any_archive_of_it_give_the_same(tmp_path, name):
    assert read(pack(tmp_path / name, FILES)) == EXPECTED


@pytest.mark.parametrize("name", ["a.tar", "a.tar.gz"])
def test_a_truncated_archive_keeps_what_it_has_and_says_that_it_is_cut(tmp_path, name):
    path = pack(
        tmp_path / name,
        {"a.html": PAGE, "b.txt": os.urandom(100_000).hex().encode(), "c.html": PAGE},
    )
    path.write_bytes(path.read_bytes()[:60_000])
    assert read(path) == {"a.html": TEXT, "b.txt": "failed", f"{name} (the rest)": "failed"}


def test_a_damaged_zip_member_fails_alone_and_a_broken_zip_is_refused(tmp_path):
    path = pack(tmp_path / "a.zip", {"a.html": PAGE * 9, "b.html": PAGE})
    content = path.read_bytes()
    path.write_bytes(content[:45] + b"\xff\xff" + content[47:])
    assert read(path) == {"a.html": "failed", "b.html": TEXT}
    path.write_bytes(content[:60])
    with pytest.raises(UserError, match="not a whole archive"):
        read(path)


@pytest.mark.parametrize("name", ["a.zip", "a.tar"])
def test_a_members_name_is_only_an_id(tmp_path, name):
    (tmp_path / "inner").mkdir()
    assert read(pack(tmp_path / "inner" / name, {"../../out.html": PAGE})) == {
        "../../out.html": TEXT
    }
    assert not list(tmp_path.parent.rglob("out.html"))


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_warc_gives_its_pages_by_address(tmp_path, name):
    records = [
        (
            "a.png?x",
            "200 OK",
            {"Content-Type": "text/html", "Content-Encoding": "gzip"},
            gzip.compress(PAGE),
        ),
        (
            "b",
            "200 OK",
            {"Content-Type": "text/html", "Transfer-Encoding": "chunked"},
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE),
        ),
        ("b", "200 OK", {}, b"<p>later"),
        ("gone", "404 Not Found", {"Content-Type": "text/html"}, PAGE),
        ("logo", "200 OK", {"Content-Type": "image/png"}, b"x"),
    ]
    with (tmp_path / name).open("wb") as file:
        writer = WARCWriter(file, gzip=name.endswith(".gz"))
        for page, status, fields, body in records:
            headers = StatusAndHeaders(status, list(fields.items()), protocol="HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(
                    f"http://x.example/{page}", "response", io.BytesIO(body), http_headers=headers
                )
            )
    found = {
        id.removeprefix("http://x.example/"): text for id, text in read(tmp_path / name).items()
    }
    assert found == {
        "a.png?x": TEXT,
        "b": TEXT,
        "b (2)": "later",
        "gone": "skipped",
        "logo": "skipped",
    }


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "tsv", "xlsx", "jsonl", "parquet"])
def test_a_table_gives_one_document_per_row(tmp_path, suffix):
    frame = pd.DataFrame({"id": ["007", "7", "x"], "text": [PAGE.decode(), 'two\n"lines"', None]})
    path = tmp_path / f"a.{suffix}"
    writers = {
        "xlsx": lambda: frame.to_excel(path, index=False),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(path),
    }
    writers.get(suffix, lambda: frame.to_csv(path, sep="\t" if suffix == "tsv" else ","))()
    assert read(path) == {"007": TEXT, "7": 'two\n"lines"', "x": ""}


def test_xml_that_is_not_well_formed_loses_no_text(tmp_path):
    folder = pack(
        tmp_path / "f",
        {"a.xml": b"<post>AT&T wins</post><post>two</post>", "deep.xml": b"<a>" * 5000},
    )
    assert read(folder) == {"a.xml": "AT&T wins\n\ntwo", "deep.xml": "failed"}


@pytest.mark.parametrize("content", [b"after", None])
def test_a_document_that_changes_during_the_run_is_never_cached(tmp_path, content):
    if content:
        (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(UserError, match="changed during the run"):
        extract(
            [Entry("a.txt", (Item("a.txt", "a.txt", digest=digest(b"before")),))],
            tmp_path,
            Extraction(),
        )


PIECES = [
    *(
        b"<html>",
        b"<?xml version='1.0'?>",
        b"<a href='",
        b"<svg><template>",
        b"<p class='",
        b"</",
        b"'>",
        b"&#xd800;",
        b"\x00",
    ),
    *(
        b"\x1f\x8b",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"\x01\x02\x03",
        b"HTTP/1.1 200\r\n",
        b"\n\n",
        b"9" * 400,
        b"\xcc\x81",
        b" ",
    ),
    *(
        b"<meta charset=utf-7>+2AA-",
        b"<meta charset=unicode_escape>\\ud800\xff",
        b"Content-Type: multipart/related\n",
        b"<![",
        b"<frameset>",
    ),
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.binary(max_size=12) | st.sampled_from(PIECES)).map(b"".join),
    st.sampled_from(["a.html", "a.xml", "a.txt", "a"]),
)
def test_any_bytes_give_a_status_and_never_a_crash(tmp_path_factory, content, name):
    folder = tmp_path_factory.getbasetemp()
    (folder / name).write_bytes(content)
    declared = {"features": {"n": {"number": "*"}, "p": {"phrases": ["a"], "within": "p"}}}
    others = {name: {} for name in ("statistics", "words", "zones", "markup")}
    blocks = blocks_of(declared=declared, characters={"ngrams": 3}, **others)
    extraction = Extraction(Parsing(None, "b", reads_links=True), blocks)
    result = extract([Entry(name, (Item(name, name),))], folder, extraction, fingerprints=True)
    assert len(result.features.ids) == (
        result.text.readings[0]["status"].as_py() in ("ok", "empty")
    )
