"""Opens a listed document."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import NamedTuple

from corpusmill.corpus.document import Document, Part, read_part
from corpusmill.corpus.shards import Entry
from corpusmill.errors import UserError
from corpusmill.io.decoding import decode
from corpusmill.io.formats.registry import converted
from corpusmill.io.items import (
    LARGEST_DOCUMENT,
    Item,
    Unreadable,
    check_size,
    digest,
    read_file,
)

_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1B)])


class Fetched(NamedTuple):
    entry: Entry
    # For each item, a file's bytes or a cell's text.
    contents: list[bytes | str]


def load_document(entry: Entry, root: Path, keep: str | None, drop: str | None) -> Document:
    return as_document(fetch(entry, root), keep, drop)


def load_part(item: Item, root: Path) -> Part:
    return _as_part(item, _fetch_item(item, root))


def fetch(entry: Entry, root: Path) -> Fetched:
    return Fetched(entry, [_fetch_item(item, root) for item in entry.items])


def as_document(fetched: Fetched, keep: str | None, drop: str | None) -> Document:
    entry, contents = fetched
    return Document(entry.id, list(map(_as_part, entry.items, contents)), keep, drop)


def _fetch_item(item: Item, root: Path) -> bytes | str:
    if item.text is None:
        return _unzipped(_content(item, root))
    check_size(len(item.text))
    return item.text


def _as_part(item: Item, content: bytes | str) -> Part:
    if isinstance(content, str):
        return read_part(content)
    content, form = converted(content, item.id)
    source = decode(content)
    if _is_binary(source[:2000]):
        raise Unreadable("skipped", "its content is not text")
    return read_part(source, form)


def _is_binary(start: str) -> bool:
    content = start.encode()
    controls = len(content) - len(content.translate(None, _CONTROLS))
    return start.startswith("%PDF-") or controls > len(start) / 50


def _content(item: Item, root: Path) -> bytes:
    if item.fault:
        raise Unreadable("failed", item.fault)
    try:
        if item.span:
            content = _read_span(root / (item.path or ""), *item.span)
        else:
            content = read_file(os.path.join(root, item.path or ""))  # noqa: PTH118
    except OSError as error:
        if not item.digest:
            raise Unreadable("failed", f"cannot be opened: {error.strerror}") from None
        # Start-up could read it, so the fault may pass, and must not be cached as the document's.
        raise UserError(
            f"The document {item.id} changed during the run: {error.strerror}.\n"
            "Run the same command again."
        ) from None
    # What is cached under this hash must be of these bytes, or a later run would trust it.
    if item.digest and digest(content) != item.digest:
        raise UserError(
            f"The document {item.id} changed during the run.\nRun the same command again."
        )
    return content


def _read_span(path: Path, start: int, length: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)


def _unzipped(content: bytes) -> bytes:
    """What a gzip file holds, whatever it is called."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_DOCUMENT + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable("failed", f"cannot be unpacked: {error}") from None
        check_size(len(content))
    return content
