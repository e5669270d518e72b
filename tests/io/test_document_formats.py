import base64
import json
import resource
import subprocess
import sys
import zlib
from email.message import EmailMessage

import pytest
from office import IMAGE, read_all, read_one
from studies import configure, run_steps

from benchmarks.office_files import docx, epub, lines, odt, pdf, rtf, zipped
from corpusmill import paths
from corpusmill.features.blocks.words import WordRules
from corpusmill.features.extraction import BlockSettings
from corpusmill.features.registry import BLOCKS
from corpusmill.io import isolation

HEADING, TEXT = "Harbours", "The café by the quay opens early on market days."
ZONES = [BlockSettings.of(BLOCKS["zones"], WordRules(ngrams=1))]
FILES = {
    "a.pdf": pdf(lines((18, HEADING), (11, TEXT[:20]), (11, TEXT[21:]))),
    "a.docx": docx(HEADING, TEXT),
    "a.odt": odt(HEADING, TEXT),
    "a.epub": epub(HEADING, TEXT),
    "a.rtf": rtf(HEADING, TEXT),
    "a.md": f"# {HEADING}\n\nThe *café* by the [quay](x.html) opens early on market days.",
}


def terms(found, zone):
    return found.features.terms[zone].vocabulary.to_pylist()


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_text_with_its_title_and_heading(tmp_path, name):
    found = read_one(tmp_path, name, FILES[name], ZONES)
    assert (found.status, found.text, found.language) == ("ok", f"{HEADING}\n\n{TEXT}", "en")
    assert terms(found, "title") + terms(found, "headings") == [
        "title: harbours",
        "heading: harbours",
    ]


@pytest.mark.parametrize("name", list(FILES)[:5])
def test_a_format_is_told_by_its_content_whatever_its_name(tmp_path, name):
    assert TEXT in read_one(tmp_path, "download", FILES[name]).text
    assert TEXT in read_one(tmp_path, "wrong.doc", FILES[name]).text


def test_a_page_under_a_pdfs_name_is_a_page(tmp_path):
    assert read_one(tmp_path, "a.pdf", "<html><p>Not found</p>").text == "Not found"


@pytest.mark.parametrize(
    "content", [pdf(lines((11, TEXT)), title="Ports"), docx("", TEXT, "Ports")]
)
def test_a_title_in_the_properties_is_a_zone_and_no_text(tmp_path, content):
    found = read_one(tmp_path, "a", content, ZONES)
    assert (found.text, terms(found, "title")) == (TEXT, ["title: ports"])


def test_a_pdf_has_paragraphs_at_its_gaps_and_sentences_over_its_pages(tmp_path):
    first = lines(
        (11, "The har-"), (11, "bour opens"), (11, "very"), (11, "early."), None, (11, "It shuts")
    )
    found = read_one(tmp_path, "a.pdf", pdf(first, lines((11, "at dusk."))))
    assert found.text == "The harbour opens very early.\n\nIt shuts at dusk."


def test_a_selector_for_pages_leaves_other_formats_whole(tmp_path):
    assert TEXT in read_one(tmp_path, "a.pdf", FILES["a.pdf"], keep="article").text


def test_markdown_keeps_only_the_title_of_its_front_matter(tmp_path):
    source = "---\nlabel: spam\ntitle: 'Ports'\n---\n| a | b |\n|---|---|\n| if x<y | `c` |\n"
    assert read_one(tmp_path, "a.md", source).text.split() == ["Ports", "a", "b", "if", "x<y", "c"]


def mail(subject="Café", number=1):
    message = EmailMessage()
    message["From"], message["X-Spam"], message["Subject"] = "a@mail.example", "yes", subject
    message["Message-ID"] = f"<{number}@mail.example>"
    return message


@pytest.mark.parametrize("name", ["a.eml", "17.", "a.txt"])
@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("cp1252", "quoted-printable")])
def test_a_mail_is_its_subject_and_its_body_once(tmp_path, name, charset, cte):
    message = mail()
    message.set_content(TEXT, charset=charset, cte=cte)
    message.add_alternative(f"<p>{TEXT}</p>", subtype="html", charset=charset, cte=cte)
    message.add_attachment("attached", filename="b.txt")
    assert read_one(tmp_path, name, bytes(message)).text == f"Café\n\n{TEXT}"


def test_a_typed_memo_keeps_its_heading(tmp_path):
    memo = "From: the harbour master, a@mail.example\nSubject: hours\n\nWe open early."
    assert read_one(tmp_path, "a.txt", memo).text == memo


def test_an_mbox_has_a_document_for_each_message(tmp_path):
    first = mail("One")
    first.set_content(">From here\n\nFrom the quay")
    second = b"Subject: Two\nContent-Transfer-Encoding: base64\n\n" + base64.b64encode(b"Bye")
    (tmp_path / "a.mbox").write_bytes(
        b"".join(b"From a Mon\n%s\n" % x for x in (bytes(first), second))
    )
    texts = {id: each.text for id, each in read_all(tmp_path / "a.mbox").items()}
    assert texts == {"1@mail.example": "One\n\nFrom here\n\nFrom the quay", "2": "Two\n\nBye"}


def test_a_json_file_is_its_text_field_or_else_its_strings(tmp_path):
    (tmp_path / "d").mkdir()
    (tmp_path / "d/a.json").write_text(json.dumps({"label": "x", "post": {"text": "café"}}))
    (tmp_path / "d/b.json").write_text(json.dumps({"title": "café", "n": 1.5, "body": ["thé"]}))
    assert [each.text for each in read_all(tmp_path / "d").values()] == ["café", "café\n\nthé"]
    assert read_one(tmp_path, "c.json", json.dumps({"text": "café", "by": [{}]})).text == "café"


def test_scans_and_locked_files_say_so_and_have_a_finding(tmp_path):
    files = {
        "scan.pdf": pdf(IMAGE, IMAGE + lines((8, "page 2"))),
        "cover.pdf": pdf(lines((11, TEXT)), IMAGE, IMAGE),
        "locked.pdf": pdf(lines((11, TEXT)), is_locked=True),
        "locked.odt": odt(HEADING, TEXT, is_locked=True),
        "cut.docx": FILES["a.docx"][:300],
    }
    (tmp_path / "pages").mkdir()
    for name, content in (FILES | files).items():
        (tmp_path / "pages" / name).write_bytes(content.encode() if name == "a.md" else content)
    configure(tmp_path, labels=None, targets=None, features=None, models=None)
    outcome = run_steps(tmp_path)
    table = outcome.table("documents").set_index("id").loc[list(files)]
    assert table["status"].tolist() == ["failed", "ok", "failed", "failed", "failed"]
    causes = ["a scan", "scans without text", "locked", "locked", "damaged"]
    assert all(cause in detail for cause, detail in zip(causes, table["detail"], strict=True))
    lost, partly = outcome.findings("unreadable")
    assert "a scan without text" in lost["message"] and "locked with a" in lost["message"]
    assert partly["ids"] == ["cover.pdf"]


def deflated(piece, times):
    """Each flushed piece packs to the same bytes, so gigabytes take no time to make."""
    packer = zlib.compressobj(9)
    first, later = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + later * (times - 1) + packer.flush()


def test_files_past_a_limit_fail_alone_under_a_cap_of_2_gb(tmp_path):
    stated = bytearray(FILES["a.docx"])
    at = stated.rindex(b"word/document.xml") - 46 + 24  # its unpacked size, in the directory
    stated[at : at + 4] = (3 * 10**9).to_bytes(4, "little")
    files = {
        "a.pdf": pdf(*[lines((11, TEXT))] * 5000),
        "b.docx": bytes(stated),
        "c.pdf": pdf(b"", packed=deflated(b" " * 10**6, 3000)),
        "d.odt": zipped(
            {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": "<a>" * 10**6}
        ),
        "e.pdf": FILES["a.pdf"],
        "f.docx": FILES["a.docx"],
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script = f"import office\nfor x in office.read_all({str(tmp_path)!r}).values():"
    script += "print(x.status, x.detail)"

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    found = subprocess.check_output(
        [sys.executable, "-c", script], cwd=paths.HOME / "tests", preexec_fn=cap, text=True
    ).splitlines()
    assert [line.split()[0] for line in found] == ["failed"] * 4 + ["ok"] * 2
    assert "5,000 pages, over the limit of 2,000" in found[0]
    assert "unpacks to 3,000 MB" in found[1]


def test_a_file_that_takes_too_long_fails_and_the_next_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_SECONDS", 0.05)
    slow = read_one(tmp_path, "a.pdf", pdf(*[lines(*[(11, TEXT)] * 50)] * 1500))
    assert slow.status == "failed" and "over the limit" in slow.detail
    monkeypatch.undo()
    assert TEXT in read_one(tmp_path, "b.pdf", FILES["a.pdf"]).text


def test_a_pattern_drops_a_mails_quoted_lines_and_no_other(tmp_path):
    message = mail("Re")
    message.set_content("> one\nMy answer.\n\n> two\nAnd more.")
    message.add_alternative("<blockquote>one</blockquote>My answer.", subtype="html")
    found = read_one(tmp_path, "a.eml", bytes(message), ZONES, drop_pattern="^>.*")
    assert " ".join(found.text.split()) == "Re My answer. And more."
    assert terms(found, "title") == ["title: re"]


def test_a_hashtags_text_is_not_taken_for_a_posts(tmp_path):
    post = json.dumps({"full_text": "The real post", "tags": [{"text": "tag"}]})
    (tmp_path / "d").mkdir()
    found = read_one(tmp_path / "d", "a.json", post, text_column="full_text")
    assert (found.text, found.detail) == ("The real post", None)
    [found] = read_all(tmp_path / "d").values()
    assert found.text == "The real post\n\ntag" and "text_column" in found.detail


def test_a_sign_in_markdown_is_text(tmp_path):
    text = "If a<b then so and c>d <laughs>"
    assert read_one(tmp_path, "a.md", f"{text}<br>").text == text
