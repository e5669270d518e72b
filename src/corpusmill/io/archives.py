"""Reads the documents in an archive, and copies them into one file that a job can seek in.

A member's name only ever becomes an id, never a path, so no archive can write anywhere.
"""

import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from corpusmill.errors import UserError
from corpusmill.io.decoding import decode
from corpusmill.io.files import DAMAGE, replacing
from corpusmill.io.items import LARGEST_DOCUMENT, TOO_LARGE, Item, digest, id_of
from corpusmill.io.skipping import reason_to_skip, reasons_to_skip

_DAMAGE = (*DAMAGE, tarfile.TarError)
_TEXT_TYPES = ("text/html", "text/plain", "text/xml", "application/xml", "application/xhtml")
# Real corpora unpack to well under a hundred times their size.
_MOST_GROWTH = 200
_ALWAYS_UNPACKED = 1_000_000_000


@dataclass(frozen=True)
class _Member:
    name: str
    # None if it is not known before reading.
    size: int | None
    open: Callable[[], IO[bytes] | None]
    skipped: str | None = None


@dataclass(frozen=True)
class Spooled:
    items: list[Item]
    skipped: dict[str, str]


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(tuple(_ARCHIVES))


def spool(archive: Path, target: Path) -> Spooled:
    name = archive.name.lower()
    members = next(reader for suffix, reader in _ARCHIVES.items() if name.endswith(suffix))
    room = max(_ALWAYS_UNPACKED, _MOST_GROWTH * archive.stat().st_size)
    items, skipped, seen = [], {}, Counter[str]()
    with replacing(target) as partial_path, partial_path.open("wb") as file:
        for member, content, fault in _contents(archive, members(archive)):
            seen[member.name] += 1
            id = member.name if seen[member.name] == 1 else f"{member.name} ({seen[member.name]})"
            if member.skipped:
                skipped[id] = member.skipped
            elif fault:
                items.append(Item(id, fault=fault))
            elif file.tell() + len(content) > room:
                raise UserError(
                    f"{archive} unpacks to more than {_MOST_GROWTH} times its size, which is the "
                    "limit.\nIf that is right, unpack it yourself, and give the folder."
                )
            else:
                items.append(Item(id, digest=digest(content), span=(file.tell(), len(content))))
                file.write(content)
    reasons = {} if members is _warc_members else reasons_to_skip([item.id for item in items])
    return Spooled([item for item in items if item.id not in reasons], skipped | reasons)


def _contents(
    archive: Path, members: Iterator[_Member]
) -> Iterator[tuple[_Member, bytes, str | None]]:
    """Each member with its bytes, or with what went wrong. What lies before damage is kept."""
    count = 0
    try:
        for count, member in enumerate(members, 1):  # noqa: B007
            yield member, *((b"", None) if member.skipped else _read(member))
    except _DAMAGE as error:
        if not count:
            raise UserError(
                f"{archive} is not a whole archive: {error}.\nDownload or pack it again."
            ) from None
        yield (
            _Member(f"{archive.name} (the rest)", 0, lambda: None),
            b"",
            f"the archive breaks off: {error}",
        )


def _read(member: _Member) -> tuple[bytes, str | None]:
    if (member.size or 0) > LARGEST_DOCUMENT:
        return b"", TOO_LARGE
    try:
        stream = member.open()
        content = stream.read(LARGEST_DOCUMENT + 1) if stream else b""
    except _DAMAGE as error:
        return b"", f"cannot be unpacked: {error}"
    return (b"", TOO_LARGE) if len(content) > LARGEST_DOCUMENT else (content, None)


def _file(
    name: str, size: int, open: Callable[[], IO[bytes] | None], skipped: str | None = None
) -> _Member:
    path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
    return _Member(id_of(str(path)), size, open, skipped or reason_to_skip(path.name))


def _zip_members(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as opened:
        for each in opened.infolist():
            # macOS writes names in UTF-8 without the flag that says so.
            name = (
                each.filename if each.flag_bits & 0x800 else decode(each.filename.encode("cp437"))
            )
            if not each.is_dir():
                yield _file(name, each.file_size, partial(opened.open, each))


def _tar_members(archive: Path) -> Iterator[_Member]:
    with tarfile.open(archive) as opened:
        for each in opened:
            if not each.isdir():
                link = None if each.isfile() else "a link or device, not a file"
                yield _file(each.name, each.size, partial(opened.extractfile, each), link)
        # tarfile takes a file that is cut off between two members for a whole one.
        assert opened.fileobj
        opened.fileobj.seek(opened.offset)
        if opened.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("its end is missing")


def _warc_members(archive: Path) -> Iterator[_Member]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    kinds = WarcRecordType.response | WarcRecordType.resource | WarcRecordType.conversion
    with archive.open("rb") as file:
        for record in ArchiveIterator(file, record_types=kinds, parse_http=False):
            url = (record.headers.get("WARC-Target-URI") or record.record_id or "").strip("<>")
            yield _warc_member(url, record)


def _warc_member(url: str, record: Any) -> _Member:
    kind, skipped = record.headers.get("Content-Type") or "", None
    if record.is_http:
        try:
            record.parse_http(auto_decode="all", quirks_mode=True)
        except OSError as error:
            return _Member(url, 0, lambda: None, f"its response cannot be read: {error}")
        kind, status = record.http_content_type or "", record.http_headers.status_code
        skipped = f"the server answered {status}" if status and status >= 300 else None
    if not url.startswith("http") or (kind and not kind.lower().startswith(_TEXT_TYPES)):
        skipped = skipped or f"a record of type {kind}, not a page"
    return _Member(url, None, lambda: record.reader, skipped)


_ARCHIVES: dict[str, Callable[[Path], Iterator[_Member]]] = {
    ".zip": _zip_members,
    **dict.fromkeys(
        (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"), _tar_members
    ),
    **dict.fromkeys((".warc", ".warc.gz"), _warc_members),
}
