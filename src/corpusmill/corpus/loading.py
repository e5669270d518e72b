"""Opens a listed document."""

import email
import gzip
import io
import re
import signal
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from corpusmill.corpus.decoding import decode
from corpusmill.corpus.document import Document, Part, read_part
from corpusmill.corpus.items import LARGEST_DOCUMENT, TOO_LARGE, Item, Unreadable, digest
from corpusmill.corpus.shards import Entry
from corpusmill.errors import UserError

SECONDS_PER_DOCUMENT = 5.0
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_MHTML = re.compile(
    rb"(?=[\w-]+:)(?:[^\r\n]+\r?\n)*?content-type:\s*multipart/related"
    rb"|(?:From: [^\r\n]*saved by|Snapshot-Content-Location:)",
    re.IGNORECASE,
)


def load_document(entry: Entry, root: Path, keep: str | None, drop: str | None) -> Document:
    return Document(entry.id, [load_part(item, root) for item in entry.items], keep, drop)


@contextmanager
def stopwatch() -> Iterator[Callable[[str | None], None]]:
    """Gives a function that times a task, or stops for None. Overtime fails the document."""
    current: list[str | None] = [None]

    def start(task: str | None) -> None:
        current[0] = task
        signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_DOCUMENT if task else 0)

    def give_up(*_: object) -> None:
        raise Unreadable("failed", f"{current[0]} took more than {SECONDS_PER_DOCUMENT:g} seconds")

    previous = signal.signal(signal.SIGALRM, give_up)
    try:
        yield start
    finally:
        start(None)
        signal.signal(signal.SIGALRM, previous)


def load_part(item: Item, root: Path) -> Part:
    if item.text is not None:
        _check_size(len(item.text))
        return read_part(item.text)
    source = decode(_unwrapped(_content(item, root)))
    start = source[:2000]
    if start.startswith("%PDF-") or len(_CONTROL.findall(start)) > len(start) / 50:
        raise Unreadable("skipped", "its content is not text")
    return read_part(source, item.id)


def _content(item: Item, root: Path) -> bytes:
    if item.fault:
        raise Unreadable("failed", item.fault)
    path = root / (item.path or "")
    try:
        content = _read_span(path, *item.span) if item.span else _read_file(path)
    except OSError as error:
        if not (item.digest and isinstance(error, FileNotFoundError)):
            raise Unreadable("failed", f"cannot be opened: {error.strerror}") from None
        content = None
    # What is cached under this hash must be of these bytes, or a later run would trust it.
    if content is None or (item.digest and digest(content) != item.digest):
        raise UserError(
            f"The document {item.id} changed during the run.\nRun the same command again."
        )
    return content


def _read_span(path: Path, start: int, length: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)


def _read_file(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("skipped", "not a regular file")
    _check_size(status.st_size)
    return path.read_bytes()


def _unwrapped(content: bytes) -> bytes:
    """The page inside a gzip or MHTML file, whatever the file is called."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_DOCUMENT + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable("failed", f"cannot be unpacked: {error}") from None
        _check_size(len(content))
    if _MHTML.match(content[:10_000]):
        parts = email.message_from_bytes(content).walk()
        page = next((part for part in parts if part.get_content_type() == "text/html"), None)
        if page is None:
            raise Unreadable("failed", "it is MHTML, but holds no page")
        return cast("bytes", page.get_payload(decode=True))
    return content


def _check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise Unreadable("failed", TOO_LARGE)
