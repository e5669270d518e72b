import gzip
import random

import pytest
from office import read_all

from benchmarks.office_files import lines, pdf

SITE = "https://site.example/"


def record(name, body=None, *headers, status="200 OK", kind="response", fields=""):
    body = f"<p>page {name}</p>".encode() if body is None else body
    block = "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {SITE}{name}\r\n{fields}"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def read(tmp_path, *records, packed=True):
    (tmp_path / "a.warc").write_bytes(b"".join(map(gzip.compress, records) if packed else records))
    found = read_all(tmp_path / "a.warc").items()
    return {id.removeprefix(SITE): each.text or each.status for id, each in found}


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (None, ["Transfer-Encoding: chunked"]),
        (None, ["Content-Encoding: gzip"]),
        (None, ["Content-Encoding: utf-8"]),
        (b"6\r\npage b\r\n0\r\n\r\n", ["Transfer-Encoding: chunked", "Content-Encoding: br"]),
        (gzip.compress(b"page b"), ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
    ],
)
def test_a_body_that_is_not_packed_as_its_header_says_is_read(tmp_path, body, headers):
    found = read(tmp_path, record("a"), record("b", body, *headers), record("c"))
    assert found == {name: f"page {name}" for name in "abc"}


@pytest.mark.parametrize("packed", [True, False])
def test_a_damaged_record_costs_no_other(tmp_path, packed):
    records = [record(name) for name in "abcd"]
    records[1] = records[1].replace(b"Length: ", b"Length: 0x"[: 8 if packed else 10])
    if packed:
        records = list(map(gzip.compress, records))
        records[1] = records[1][:40] + bytes(20) + records[1][60:]
    found = read(
        tmp_path,
        *records,
        records[1],
        *map(gzip.compress if packed else bytes, [record("e")]),
        packed=False,
    )
    assert list(found.values()).count("page d") == 1 and found["e"] == "page e"
    assert [found[name] for name in "acd"] == ["page a", "page c", "page d"]
    assert "failed" in found.values()


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
@pytest.mark.parametrize("kept", [0.02, 0.6])
def test_a_cut_off_archive_has_a_row_that_says_so(tmp_path, pack, kept):
    last = pack(record("b", random.Random(0).randbytes(2000).hex().encode()))
    found = read(tmp_path, pack(record("a")), last[: int(kept * len(last))], packed=False)
    assert list(found.values()).count("failed") == 1 and found["a"] == "page a"


def test_a_revisit_has_a_row_with_the_page_that_it_repeats(tmp_path):
    def revisit(name, first):
        return record(
            name, b"", kind="revisit", fields=f"WARC-Refers-To-Target-URI: {SITE}{first}\r\n"
        )

    found = read(tmp_path, record("a"), revisit("b", "a"), revisit("a", "a"), revisit("c", "z"))
    assert found == {"a": "page a", "b": "page a", "a (2)": "skipped", "c": "skipped"}


def test_a_page_has_its_url_though_the_first_try_failed(tmp_path):
    found = read(tmp_path, record("a", b"busy", status="503 Unavailable"), record("a"))
    assert found == {"a": "page a", "a (2)": "skipped"}


def test_a_record_is_read_by_the_type_and_charset_that_its_server_gave(tmp_path):
    found = read(
        tmp_path,
        record("a", "<p>Да, мир".encode("cp1251"), "Content-Type: text/html; charset=windows-1251"),
        record("b", pdf(lines((11, "A report"))), "Content-Type: application/pdf"),
        record("c.php", b"if x<y then", "Content-Type: text/plain"),
    )
    assert found == {"a": "Да, мир", "b": "A report", "c.php": "if x<y then"}
