"""XML, read by Beautiful Soup. Names keep their letter case, and most elements part words."""

import re
import warnings

from bs4 import BeautifulSoup
from bs4.element import CData, NavigableString, PageElement, Tag
from lxml import etree

from corpusmill.io.items import Unreadable

DEEPEST = 256
# What TEI, JATS and DocBook put around a word or a part of one.
_NAMES = """
    hi emph foreign seg c g supplied unclear add choice corr reg expan ex am gap damage
    persName placeName orgName rs b i u em strong span italic bold sc underline emphasis
"""
_INLINE = frozenset(_NAMES.split())
# Of a TEI <choice>, the reading that its editors have replaced.
_REPLACED = "choice > :is(sic, orig, abbr):not(:only-child)"
_PROSE = ("p", "l", "s", "w", "head", "para")
_BREAKS = ("lb", "pb", "cb")


def parse_xml(source: str) -> BeautifulSoup:
    # The text is decoded already, so the encoding that it declares no longer holds.
    source = re.sub(r"\A\s*<\?xml\s.*?\?>", "", source, flags=re.DOTALL)
    try:
        etree.fromstring(source, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise Unreadable("failed", f"XML nested more than {DEEPEST} deep") from None
        # An XML parser drops what follows a fault, such as the & of AT&T. This one keeps it.
        with warnings.catch_warnings(action="ignore"):
            # It gives up at any <![ but that of CDATA, so those are made plain text.
            return BeautifulSoup(re.sub(r"<!\[(?!CDATA\[)", "&lt;![", source), "html.parser")
    return BeautifulSoup(source, "xml")


class XmlTree:
    def __init__(self, source: str) -> None:
        self._soup = parse_xml(source)

    def select(self, selector: str) -> list[Tag]:
        return self._soup.select(selector)

    def outermost(self, selector: str) -> list[Tag]:
        return self._soup.select(f":is({selector}):not(:is({selector}) *)")

    def blocks(self, element: Tag | None = None, without: str | None = None) -> list[str]:
        root = element or self._soup
        if without and element and element.css.match(without):
            return []
        unwanted = root.select(without) if without else []
        return _blocks(root, set(map(id, [*unwanted, *root.select(_REPLACED)])))

    def dismantle(self) -> list[str]:
        return self.blocks()

    def attribute(self, element: Tag, name: str) -> str | None:
        value = element.get(name)
        return " ".join(value) if isinstance(value, list) else value


def _blocks(root: Tag, left_out: set[int]) -> list[str]:
    blocks: list[list[str]] = [[]]
    waiting: list[PageElement | None] = list(reversed(root.contents))  # None is an element's end
    joins, inline = False, _inline_children(root, is_inline=False)
    while waiting:
        node = waiting.pop()
        if type(node) in (NavigableString, CData):
            text = str(node).lstrip() if joins else str(node)
            blocks[-1].append(text)
            joins = joins and not text
        elif node is None:
            blocks.append([])
        elif isinstance(node, Tag) and node.name in _BREAKS and not node.contents:
            if node.get("break") == "no":
                blocks[-1], joins = ["".join(blocks[-1]).rstrip().rstrip("-¬\u00ad")], True
            elif not joins:
                blocks[-1].append(" ")
        elif isinstance(node, Tag):
            inner = [] if id(node) in left_out else node.contents[::-1]
            is_inline = id(node) in inline
            inline |= _inline_children(node, is_inline=is_inline)
            waiting += inner if is_inline else [None, *inner, None]
    return ["".join(block) for block in blocks if block]


def _inline_children(tag: Tag, *, is_inline: bool) -> set[int]:
    """Only in prose, since a record's fields may be called <b> and <c> too."""
    named = {
        id(each)
        for each in tag.contents
        if isinstance(each, Tag) and (each.name in _INLINE or tag.name == "choice")
    }
    has_text = (type(each) is NavigableString and each.strip() for each in tag.contents)
    return named if named and (is_inline or tag.name in _PROSE or any(has_text)) else set()
