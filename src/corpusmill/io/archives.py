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
from typing import IO

from corpusmill.errors import UserError
from corpusmill.io.decoding import decode
from corpusmill.io.files import DAMAGE, replacing
from corpusmill.io.items import LARGEST_DOCUMENT, TOO_LARGE, Item, digest, id_of
from corpusmill.io.mbox import mbox_members
from corpusmill.io.members import Member
from corpusmill.io.skipping import reason_to_skip, reasons_to_skip
from corpusmill.io.warc import warc_members

_DAMAGE = (*DAMAGE, tarfile.TarError)
# Real corpora unpack to well under a hundred times their size.
_MOST_GROWTH = 200
_ALWAYS_UNPACKED = 1_000_000_000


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
    items, skipped, seen = dict[str, Item](), [], Counter[str]()

    def free_id(name: str) -> str:
        seen[name] += 1
        return name if seen[name] == 1 else f"{name} ({seen[name]})"

    with replacing(target) as partial_path, partial_path.open("wb") as file:
        for member, content, fault in _contents(archive, members(archive)):
            if member.same_as in items:
                id = free_id(member.name)
                items[id] = items[member.same_as]._replace(id=id)
            elif member.skipped or member.same_as or fault:
                skipped.append((member, fault))
            elif file.tell() + len(content) > room:
                raise UserError(
                    f"{archive} unpacks to more than {_MOST_GROWTH} times its size, which is the "
                    "limit.\nIf that is right, unpack it yourself, and give the folder."
                )
            else:
                id, span = free_id(member.name), (file.tell(), len(content))
                items[id] = Item(id, None, None, digest(content), span, None, member.content_type)
                file.write(content)
    # These are named last, so that a page has its URL though the first try to fetch it failed.
    reasons = {}
    for member, fault in skipped:
        id = free_id(member.name)
        if fault:
            items[id] = Item(id, fault=fault)
        else:
            reasons[id] = member.skipped or f"a revisit of {member.same_as}, which is not here"
    if members in (_zip_members, _tar_members):
        reasons |= reasons_to_skip(list(items))
    return Spooled([item for item in items.values() if item.id not in reasons], reasons)


def _contents(
    archive: Path, members: Iterator[Member]
) -> Iterator[tuple[Member, bytes, str | None]]:
    """Each member with its bytes, or with what went wrong. What lies before damage is kept."""
    count = 0
    try:
        for count, member in enumerate(members, 1):  # noqa: B007
            is_read = not (member.skipped or member.fault)
            yield member, *(_read(member) if is_read else (b"", member.fault))
    except _DAMAGE as error:
        if not count:
            raise UserError(
                f"{archive} is not a whole archive: {error}.\nDownload or pack it again."
            ) from None
        yield Member(f"{archive.name} (the rest)"), b"", f"the archive breaks off: {error}"


def _read(member: Member) -> tuple[bytes, str | None]:
    if member.size > LARGEST_DOCUMENT:
        return b"", TOO_LARGE
    try:
        stream = member.open()
        content = stream.read(LARGEST_DOCUMENT + 1) if stream else b""
    except _DAMAGE as error:
        return b"", f"cannot be unpacked: {error}"
    return (b"", TOO_LARGE) if len(content) > LARGEST_DOCUMENT else (content, None)


def _file(
    name: str, size: int, open: Callable[[], IO[bytes] | None], skipped: str | None = None
) -> Member:
    path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
    return Member(id_of(str(path)), size, open, skipped or reason_to_skip(path.name))


def _zip_members(archive: Path) -> Iterator[Member]:
    with zipfile.ZipFile(archive) as opened:
        for each in opened.infolist():
            # macOS writes names in UTF-8 without the flag that says so.
            name = each.filename
            name = name if each.flag_bits & 0x800 else decode(name.encode("cp437")).text
            if not each.is_dir():
                yield _file(name, each.file_size, partial(opened.open, each))


def _tar_members(archive: Path) -> Iterator[Member]:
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


_ARCHIVES: dict[str, Callable[[Path], Iterator[Member]]] = {
    ".zip": _zip_members,
    **dict.fromkeys(
        (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"), _tar_members
    ),
    **dict.fromkeys((".warc", ".warc.gz"), warc_members),
    **dict.fromkeys((".mbox", ".mbx"), mbox_members),
}
