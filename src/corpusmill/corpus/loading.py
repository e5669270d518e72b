"""Opens a listed document."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import NamedTuple

from corpusmill.corpus.document import Content, Document
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import Part, read_part
from corpusmill.errors import UserError
from corpusmill.io.formats.registry import convert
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


def load_document(entry: Entry, root: Path, parsing: Parsing) -> Document:
    return as_document(fetch(entry, root), parsing)


def load_part(item: Item, root: Path, parsing: Parsing) -> Part:
    return _as_part(item, _fetch_item(item, root), parsing)


def fetch(entry: Entry, root: Path) -> Fetched:
    return Fetched(entry, [_fetch_item(item, root) for item in entry.items])


def as_document(
    fetched: Fetched, parsing: Parsing, known_contents: list[Content] | None = None
) -> Document:
    entry, contents = fetched
    parts = [_as_part(*each, parsing) for each in zip(entry.items, contents, strict=True)]
    return Document(entry.id, parts, parsing, known_contents)


def _fetch_item(item: Item, root: Path) -> bytes | str:
    if item.text is None:
        return _unzipped(_content(item, root))
    check_size(len(item.text))
    return item.text


def _as_part(item: Item, content: bytes | str, parsing: Parsing) -> Part:
    if isinstance(content, str):
        return read_part(content)
    converted, form = convert(content, item, parsing.hints)
    if form != "structured" and _is_binary(converted.source[:2000]):
        raise Unreadable("skipped", "its content is not text")
    return read_part(converted, form)


def _is_binary(start: str) -> bool:
    content = start.encode()
    return len(content) - len(content.translate(None, _CONTROLS)) > len(start) / 50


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
