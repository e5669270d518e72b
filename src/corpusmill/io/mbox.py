"""The messages of an mbox file. Python's own reader would open it for writing."""

import io
import mmap
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from corpusmill.io.formats.mail import MEDIA_TYPE
from corpusmill.io.members import Member

# A line of a body that opens with "From " is not followed by a header.
_OPENING = re.compile(rb"^From [^\n]*\n(?=[\w.-]+:)", re.MULTILINE)
_MESSAGE_ID = re.compile(rb"(?:[^\r\n]++\r?\n)*?message-id:\s*<([!-;=?-~]+)>", re.IGNORECASE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)


def mbox_members(archive: Path) -> Iterator[Member]:
    """Each is named by its Message-ID, or else by its number."""
    with archive.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        lines = [found.span() for found in _OPENING.finditer(whole)]
        if not lines:
            raise ValueError('no message in it opens with "From "')
        for number, ((_, start), (end, _)) in enumerate(pairwise([*lines, (len(whole), 0)]), 1):
            found = _MESSAGE_ID.match(whole[start : min(end, start + 100_000)])
            name = found[1].decode() if found else str(number)
            yield Member(
                name, end - start, partial(_open, whole, start, end), None, None, MEDIA_TYPE
            )


def _open(whole: mmap.mmap, start: int, end: int) -> io.BytesIO:
    return io.BytesIO(_ESCAPED.sub(rb"\1", whole[start:end]))
