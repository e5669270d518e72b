"""One document: its id, its text and its markup."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from corpusmill.corpus.html import HtmlTree, HtmlView
from corpusmill.corpus.main_text import main_blocks
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import Part
from corpusmill.corpus.trees import BLOCK_BREAK, Tree, join_blocks

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

# A page's blocks, or what lies between a text's blank lines, with their white space as it came.
Paragraphs = list[str]
# What is kept of one file or cell once its tree is gone: a page's blocks, or a plain text whole.
Content = Paragraphs | str

# Marks that take no room: the soft hyphen, zero-width spaces, and marks of direction.
INVISIBLE = (
    "\u00ad\u034f\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
_BLANK_LINE = re.compile(f"\n[ \t\u202f{INVISIBLE}]*\n")


@dataclass(frozen=True)
class Document:
    """What a Python feature is given: `.id`, `.text` and `.soup`."""

    id: str
    parts: Sequence[Part]
    parsing: Parsing = field(default_factory=Parsing)
    # Its `contents`, if an earlier step has found them.
    known_contents: list[Content] | None = None

    @cached_property
    def text(self) -> str:
        return BLOCK_BREAK.join(filter(None, self.part_texts))

    @cached_property
    def soup(self) -> "BeautifulSoup":
        from bs4 import BeautifulSoup

        from corpusmill.corpus.xml import parse_xml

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
        return self.known_contents or list(map(self._trimmed, self.untrimmed))

    @cached_property
    def untrimmed(self) -> list[Content]:
        """The `contents`, with what documents.drop_pattern matches still in them."""
        return list(map(self._content_of, self.parts))

    def dismantle(self) -> list[Content]:
        """Each part's content, taken out of its tree. That is quick, but spoils the tree."""
        if not self.parsing.takes_all or self.known_contents or "contents" in vars(self):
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
        """The markup of each part that is HTML, as documents.keep and documents.drop leave it."""
        pages = ((part, part.tree) for part in self.parts if isinstance(part.tree, HtmlTree))
        return [page.view(self._keep(part), self.parsing.drop) for part, page in pages]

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
        keep, drop = self._keep(part), self.parsing.drop
        page = part.tree if self.parsing.is_main_only and part.form == "html" else None
        if isinstance(page, HtmlTree) and (main := main_blocks(page.view(keep, drop).root)):
            return main
        kept = part.tree.outermost(keep) if keep else [None]
        return list(chain.from_iterable(part.tree.blocks(each, drop) for each in kept))

    def _keep(self, part: Part) -> str | None:
        """A selector for a site's pages would leave nothing of a PDF among them."""
        return None if part.form == "structured" else self.parsing.keep

    def _trimmed(self, content: Content) -> Content:
        if not self.parsing.drop_patterns:
            return content
        text = self.parsing.without_patterns(_as_text(content)).strip()
        return text if isinstance(content, str) else text.split(BLOCK_BREAK)


def paragraphs_of(content: Content) -> Paragraphs:
    return _BLANK_LINE.split(content) if isinstance(content, str) else content


def text_of(contents: Sequence[Content]) -> str:
    """The text of a document whose parts hold these."""
    return BLOCK_BREAK.join(filter(None, map(_as_text, contents)))


def _as_text(content: Content) -> str:
    return unicodedata.normalize(
        "NFC", content if isinstance(content, str) else join_blocks(content)
    )
