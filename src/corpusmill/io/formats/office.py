"""Word and OpenDocument texts and slides, RTF and EPUB, by anydoc."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from html import escape, unescape
from typing import TYPE_CHECKING

from corpusmill.io.formats.format import Converted, Format, Hints
from corpusmill.io.isolation import read_document
from corpusmill.io.items import LOCKED, Unreadable, check_size

if TYPE_CHECKING:
    from anydoc import Block, Inline

LARGEST_UNPACKED = 250_000_000
_START = re.compile(
    rb"\{\\rtf1|PK\x03\x04.{26}mimetypeapplication/(epub|vnd\.oasis\.opendocument\.text)"
    rb"|PK\x03\x04.*word/",
    re.DOTALL,
)
_PROPERTIES = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
_TITLE = re.compile(rb"<dc:title(?: [^>]*)?>([^<]*)</")


def _convert(content: bytes, hints: Hints) -> Converted:
    return read_document(_read, content)


def _read(content: bytes) -> Iterator[Converted]:
    import anydoc

    title = _open_package(content) if content.startswith(b"PK") else ""
    try:
        # Unlike the library's functions for Markdown, this one has no way to call its service.
        document = anydoc.to_document(content)
    except anydoc.EncryptedError:
        raise Unreadable("failed", LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable("failed", f"too large once unpacked ({error})") from None
    notes = (block for note in document.notes for block in note.blocks)
    check_size(len(source := "".join(_blocks([*document.blocks, *notes]))))
    yield Converted(source, title=title)


def _open_package(content: bytes) -> str:
    """Check its unpacked size, and give the title in its properties."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        if (size := sum(each.file_size for each in package.infolist())) > LARGEST_UNPACKED:
            raise Unreadable(
                "failed",
                f"it unpacks to {size // 10**6:,} MB, over the limit of "
                f"{LARGEST_UNPACKED // 10**6} MB",
            )
        for name in filter(_PROPERTIES.fullmatch, package.namelist()):
            if found := _TITLE.search(package.read(name)):
                return unescape(found[1].decode(errors="replace"))
    return ""


def _blocks(blocks: Iterable["Block"]) -> Iterator[str]:
    for block in blocks:
        if block.content is not None:
            tag = f"h{block.level}" if block.kind == "heading" else "p"
            yield from (f"<{tag}>", *_inlines(block.content), f"</{tag}>")
        elif block.list:
            items = ("".join(_blocks(item.blocks)) for item in block.list.items)
            yield from ("<ul>", *(f"<li>{item}</li>" for item in items), "</ul>")
        elif block.table:
            yield "<table>"
            for row in block.table.grid:
                cells = ("".join(_blocks(slot.cell.blocks)) for slot in row if slot.cell)
                yield from ("<tr>", *(f"<td>{cell}</td>" for cell in cells), "</tr>")
            yield "</table>"
        elif block.blocks:
            yield from ("<blockquote>", *_blocks(block.blocks), "</blockquote>")
        elif block.kind == "code_block":
            yield f"<pre>{escape(block.text or '')}</pre>"


def _inlines(inlines: Iterable["Inline"]) -> Iterator[str]:
    for inline in inlines:
        if inline.kind == "text":
            text, style = escape(inline.text or ""), inline.style
            text = f"<b>{text}</b>" if style and style.bold else text
            yield f"<i>{text}</i>" if style and style.italic else text
        elif inline.target:
            text = "".join(_inlines(inline.content or ()))
            yield f'<a href="{escape(inline.target.value)}">{text}</a>'
        elif inline.kind == "line_break":
            yield "<br>"
        elif inline.kind == "image":
            yield "<img>"


OFFICE = Format(
    "Word, OpenDocument, RTF, EPUB",
    (".docx", ".docm", ".doc", ".odt", ".rtf", ".epub", ".pptx", ".ppt", ".odp"),
    "structured",
    _convert,
    _START.match,
    (
        "application/msword",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "application/vnd.oasis.opendocument.text",
        "application/rtf",
        "application/epub+zip",
    ),
    is_binary=True,
)
