"""Where a document's content lies, and what can come of reading it."""

import hashlib
import os
import stat
from functools import partial
from typing import Literal, NamedTuple

LARGEST_DOCUMENT = 50_000_000
TOO_LARGE = f"larger than the limit of {LARGEST_DOCUMENT // 10**6} MB"
LOCKED = "locked with a password; save a copy without one"


# A tuple, since start-up makes one for every document, and a dataclass takes three times as long.
class Item(NamedTuple):
    """A file under the source's folder, a table's cell, or a member of an archive."""

    id: str
    path: str | None = None
    text: str | None = None
    digest: str = ""
    # A member's start and length in the file that its archive was spooled to.
    span: tuple[int, int] | None = None
    # Why a member could not be unpacked.
    fault: str | None = None
    # The Content-Type that its archive gives it.
    content_type: str | None = None


def id_of(path: str) -> str:
    """The path, with any byte that is not UTF-8 spelled out, as in \\xe9."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


Status = Literal["ok", "empty", "skipped", "failed"]


# Not an Exception, so that a Python feature's own `except Exception` cannot swallow a time-out.
class Unreadable(BaseException):
    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail

    def __reduce__(self) -> tuple[type, tuple[Status, str]]:
        return type(self), (self.status, self.detail)


def read_file(path: str, status: os.stat_result | None = None) -> bytes:
    """A document's bytes. pathlib or a file object would double the time that this takes."""
    status = status or os.stat(path)  # noqa: PTH116
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("skipped", "not a regular file")
    check_size(status.st_size)
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return b"".join(iter(partial(os.read, descriptor, status.st_size + 4096), b""))
    finally:
        os.close(descriptor)


def check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise Unreadable("failed", TOO_LARGE)
