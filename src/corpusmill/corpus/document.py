"""One document: its id, its text and its markup."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from bs4 import BeautifulSoup

from corpusmill.corpus.html import HtmlTree, HtmlView
from corpusmill.corpus.trees import BLOCK_BREAK, Tree, join_blocks
from corpusmill.corpus.xml import XmlTree, parse_xml
from corpusmill.io.formats.format import Form

# A page's blocks, or what lies between a text's blank lines, with their white space as it came.
Paragraphs = list[str]
# What is kept of one file or cell once its tree is gone: a page's blocks, or a plain text whole.
Content = Paragraphs | str

# Marks that take no room.
INVISIBLE = "\u00ad\ufeff\u200e\u200f"
_BLANK_LINE = re.compile(f"\n[ \t\u202f{INVISIBLE}]*\n")
_HTML_TAG = re.compile(
    r"<(!doctype html|html|head|body|title|meta|br|p|div|table|li|h[1-6]|img|a(?=\s+href))[\s/>]"
    r"|</(a|b|i|u|em|strong|span|font|script)>",
    re.IGNORECASE,
)
_FIELD = r"[A-Za-z][\w-]*(?: [A-Z]\w*)?:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*"
_RESPONSE = re.compile(rf"(?:HTTP/\d[^\n]*\n(?:{_FIELD})*(?:\r?\n)?)+")
_FIELDS = re.compile(rf"(?:{_FIELD})+")
_SERVER_FIELD = re.compile(r"^(server|last-modified):", re.IGNORECASE | re.MULTILINE)
_WEB_FIELD = re.compile(r"^(content-\w+|date|expires|mime-version):", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """The content of one file or table cell."""

    source: str
    form: Form

    @cached_property
    def tree(self) -> Tree | None:
        if self.form == "text":
            return None
        return HtmlTree(self.source) if self.form == "html" else XmlTree(self.source)


@dataclass(frozen=True)
class Document:
    """What a Python feature is given: `.id`, `.text` and `.soup`."""

    id: str
    parts: Sequence[Part]
    keep: str | None = None
    drop: str | None = None

    @cached_property
    def text(self) -> str:
        return BLOCK_BREAK.join(filter(None, self.part_texts))

    @cached_property
    def soup(self) -> BeautifulSoup:
        source = "\n".join(part.source for part in self.parts)
        if all(part.form == "xml" for part in self.parts):
            return parse_xml(source)
        if all(part.form == "text" for part in self.parts):
            soup = BeautifulSoup("", "lxml")
            soup.append(source)
            return soup
        with warnings.catch_warnings(action="ignore"):
            return BeautifulSoup(source, "lxml")

    @cached_property
    def contents(self) -> list[Content]:
        """Each part's paragraphs or plain text, which is all that counting words needs."""
        return [self._content_of(part) for part in self.parts]

    def dismantle(self) -> list[Content]:
        """Each part's content, taken out of its tree. That is quick, but spoils the tree."""
        if self.keep or self.drop or "contents" in vars(self):
            return self.contents
        return [
            part.tree.dismantle() if part.tree else self._content_of(part) for part in self.parts
        ]

    @cached_property
    def part_texts(self) -> list[str]:
        return list(map(_as_text, self.contents))

    @cached_property
    def trees(self) -> list[Tree]:
        return [part.tree for part in self.parts if part.tree]

    @cached_property
    def views(self) -> list[HtmlView]:
        """The markup of each part that is HTML, without what is left out of the text."""
        pages = (tree for tree in self.trees if isinstance(tree, HtmlTree))
        return [page.view(self.keep, self.drop) for page in pages]

    def count(self, selector: str) -> int:
        total = 0
        for tree in self.trees:
            total += len(tree.select(selector))
        return total

    def select(self, selector: str, *, nested: bool = True) -> Iterator[tuple[Tree, Any]]:
        """Each element that matches, with the tree that can read it."""
        for tree in self.trees:
            for element in tree.select(selector) if nested else tree.outermost(selector):
                yield tree, element

    def _content_of(self, part: Part) -> Content:
        if part.tree is None:
            return part.source.replace("\r\n", "\n").replace("\r", "\n").strip()
        kept = part.tree.outermost(self.keep) if self.keep else [None]
        return list(chain.from_iterable(part.tree.blocks(each, self.drop) for each in kept))


def paragraphs_of(content: Content) -> Paragraphs:
    return _BLANK_LINE.split(content) if isinstance(content, str) else content


def text_of(contents: Sequence[Content]) -> str:
    """The text of a document whose parts hold these."""
    return BLOCK_BREAK.join(filter(None, map(_as_text, contents)))


def _as_text(content: Content) -> str:
    return unicodedata.normalize(
        "NFC", content if isinstance(content, str) else join_blocks(content)
    )


def read_part(source: str, form: Form | None = None) -> Part:
    """`form` is what the file's name or format says it is. Its content can say otherwise."""
    body = without_response_header(source, is_page=form in ("html", "xml"))
    start = body[:1000].lstrip().lower()
    if form is None and start.startswith("<?xml") and "<html" not in start:
        return Part(body, "xml")
    if start.startswith(("<!doctype html", "<html")) and form != "xml":
        return Part(body, "html")
    return Part(body, form or ("html" if _HTML_TAG.search(body) else "text"))


def without_response_header(source: str, *, is_page: bool) -> str:
    """Cut off the header that a server sent. Its date and software can give a label away.

    A letter or an email may open with such lines too, so in a file that is not a page the
    header must have a status line or a field that only servers send.
    """
    if response := _RESPONSE.match(source):
        return source[response.end() :]
    header = _FIELDS.match(source)
    if header and (_SERVER_FIELD.search(header[0]) or (is_page and _WEB_FIELD.search(header[0]))):
        return source[header.end() :]
    return source
