"""The pages in a WARC file. A record that is odd or damaged costs no other."""

import gzip
import io
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from corpusmill.io.formats.registry import format_by_type
from corpusmill.io.items import LARGEST_DOCUMENT, TOO_LARGE
from corpusmill.io.members import Member

_CAPTURES = ("response", "resource", "conversion", "revisit")
_GZIP, _PLAIN = re.compile(rb"\x1f\x8b\x08"), re.compile(rb"(?<=\n)WARC/1\.[01]\r?\n")
_END_OF_HEADER = re.compile(rb"\r?\n\r?\n")
# A stored body is often plain, though its header still says how it was sent.
_DECODINGS: Final = ("all", "content", "transfer", "none")


def warc_members(archive: Path) -> Iterator[Member]:
    from fastwarc.warc import ArchiveIterator

    urls: dict[str, str] = {}  # the first with each digest of a body
    with archive.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        opening = _GZIP if _GZIP.match(whole) else _PLAIN
        start, is_lost = 0, False
        while True:
            file.seek(last := start)
            member = Member("")
            try:
                for record in ArchiveIterator(file, parse_http=False):
                    last, is_lost = max(last, record.stream_pos), False
                    if record.headers.get("WARC-Type") in _CAPTURES:
                        yield (member := _member(record, urls))
                    elif not record.headers.get("Content-Length"):
                        raise OSError("a record's header is cut off")
                if opening is _GZIP and not member.fault and _GZIP.match(whole, last):
                    file.seek(last)
                    # The library takes an archive that ends early in a record for a whole one.
                    gzip.GzipFile(fileobj=file).seek(0, io.SEEK_END)
                return
            except OSError as error:
                if not (following := opening.search(whole, last + 1)):
                    if is_lost:
                        return
                    raise
                if not is_lost:
                    name = f"{archive.name} (after byte {last:,})"
                    yield Member(name, fault=f"a damaged record: {error}")
                start, is_lost = following.start(), True


def _member(record: Any, urls: dict[str, str]) -> Member:
    fields = record.headers
    url = (fields.get("WARC-Target-URI") or record.record_id or "").strip("<>")
    digest = fields.get("WARC-Payload-Digest") or ""
    if fields.get("WARC-Type") == "revisit":
        first = (fields.get("WARC-Refers-To-Target-URI") or "").strip("<>") or urls.get(digest)
        if first and first != url:
            return Member(url, same_as=first)
        return Member(url, skipped="a revisit, which holds no page of its own")
    length, kind = record.content_length, fields.get("Content-Type") or ""
    body = block = record.reader.read(LARGEST_DOCUMENT + 1)
    if len(block) < min(length, LARGEST_DOCUMENT + 1) or not fields.get("Content-Length"):
        return Member(url, fault="the archive breaks off within it")
    if record.is_http:
        status, kind, body = _response(block)
        if status >= 300:
            return Member(url, skipped=f"the server answered {status}")
    if not url.startswith("http") or (kind and not format_by_type(kind)):
        return Member(url, skipped=f"a record of type {kind.partition(';')[0]}, not a page")
    if length > LARGEST_DOCUMENT:
        return Member(url, fault=TOO_LARGE)
    if digest:
        urls.setdefault(digest, url)
    return Member(url, len(body), lambda: io.BytesIO(body), content_type=kind or None)


def _response(block: bytes) -> tuple[int, str, bytes]:
    """Its status, type and body, read from a copy, since a fault would spoil the stream."""
    from fastwarc.warc import WarcRecord, WarcRecordType

    for decoding in _DECODINGS:
        copy = WarcRecord()
        copy.init_headers(WarcRecordType.response)
        copy.is_http = True
        copy.set_bytes_content(block)
        with suppress(OSError):
            copy.parse_http(auto_decode=decoding, quirks_mode=True)
            body, fields = copy.reader.read(LARGEST_DOCUMENT + 1), copy.http_headers
            return fields.status_code or 0, fields.get("Content-Type") or "", body
    return 0, "", _END_OF_HEADER.split(block, 1)[-1]
