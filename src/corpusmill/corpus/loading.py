"""Opens a listed document."""

import re
import signal
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from corpusmill.corpus.decoding import decode
from corpusmill.corpus.document import Document, Part, read_part
from corpusmill.corpus.shards import LARGEST_DOCUMENT, Entry, digest
from corpusmill.corpus.sources import Item
from corpusmill.errors import UserError

Status = Literal["ok", "empty", "skipped", "failed"]
SECONDS_PER_DOCUMENT = 10.0
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


# Not an Exception, so that a Python feature's own `except Exception` cannot swallow a time-out.
class Unreadable(BaseException):
    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail


def load_document(entry: Entry, root: Path, keep: str | None, drop: str | None) -> Document:
    return Document(entry.id, [_load_part(item, root) for item in entry.items], keep, drop)


@contextmanager
def time_limit(task: str) -> Iterator[None]:
    """Fail the document if a user's pattern or function takes too long over it."""

    def give_up(*_: object) -> None:
        raise Unreadable("failed", f"{task} took more than {SECONDS_PER_DOCUMENT:g} seconds")

    previous = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_DOCUMENT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _load_part(item: Item, root: Path) -> Part:
    if item.path is None:
        _check_size(len(item.text or ""))
        return read_part(item.text or "")
    content = _read_file(root / item.path)
    if item.digest and digest(content) != item.digest:
        raise UserError(f"{root / item.path} changed during the run.\nRun the same command again.")
    source = decode(content)
    start = source[:2000]
    if start.startswith("%PDF-") or len(_CONTROL.findall(start)) > len(start) / 50:
        raise Unreadable("skipped", "its content is not text")
    return read_part(source, item.path)


def _read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("skipped", "not a regular file")
        _check_size(status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable("failed", f"cannot be opened: {error.strerror}") from None


def _check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise Unreadable("failed", f"larger than the limit of {LARGEST_DOCUMENT // 10**6} MB")
