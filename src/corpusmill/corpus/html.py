"""HTML as a browser parses it."""

import copy
import re
from collections import Counter
from itertools import chain
from operator import attrgetter
from typing import cast

import turbohtml
from turbohtml import Document, Element, Text

from corpusmill.config.yaml_files import Key, Origin
from corpusmill.corpus.links import PageLinks

UNSEEN = "script, style, iframe, noembed, noframes, svg title, svg desc"
# Elements that a browser sets apart from the text around them. All others run on, so that
# <b>W</b>ord is one word.
_BLOCKS = """
    div li p br td tr img ul hr h1 h2 h3 dd dt option input
    address article aside audio blockquote body button canvas caption center details dialog dir dl
    embed fieldset figcaption figure footer form h4 h5 h6 head header hgroup html legend listing
    main marquee menu nav noscript object ol optgroup plaintext pre rt search section select
    summary svg table tbody text textarea tfoot th thead title video xmp
"""
# An element is tried against each name in turn, so the commonest of both kinds come first.
INLINE = f"a, span, b, i, font, strong, em, :not({','.join(_BLOCKS.split())})"
HIDDEN = (
    "[hidden], [style*='display:none' i], [style*='display: none' i], "
    "[style*='visibility:hidden' i], [style*='visibility: hidden' i]"
)
_MARK = "corpusmill-unwanted"
# In XHTML these end where they start. HTML's parser would take the rest of the page for their text.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|template|a)(\s[^<>]*)?/>")


class HtmlView:
    """Part of a page, for the blocks that read all of its elements at once."""

    def __init__(self, root: Element, base: str | None) -> None:
        self.root, self._base = root, base

    def texts(self, selector: str) -> list[str]:
        return [" ".join(element.strings) for element in self.root.select(selector)]

    def names(self) -> tuple[Counter[str], Counter[str]]:
        """How often each tag and each attribute occurs."""
        elements = self.root.select("*")
        attributes = chain.from_iterable(map(attrgetter("attrs"), elements))
        return Counter(map(attrgetter("tag"), elements)), Counter(attributes)

    def values(self, attribute: str, tag: str = "*") -> Counter[str]:
        return Counter(cast("list[str]", self.root.xpath(f"descendant::{tag}/@{attribute}")))

    def links(self) -> PageLinks:
        anchors = self.root.select("a[href], area[href]")
        return PageLinks(self._base, [anchor.attr("href") or "" for anchor in anchors])


def parse_page(source: str) -> Document:
    """A component's shadow root becomes part of the page, as it is on the screen."""
    if "xhtml" in (start := source[:1000].lower()) or "<?xml" in start:
        source = _SELF_CLOSED.sub(r"<\1\2></\1>", source)
    page = turbohtml.parse(source, positions=False, allow_declarative_shadow_roots=False)
    for template in reversed(list(page.iter_elements("template"))):
        if {"shadowrootmode", "shadowroot"}.isdisjoint(template.attrs):
            template.clear()  # a browser's selectors do not look inside one
        else:
            template.replace_with(
                *(node for content in template.children for node in content.children)
            )
    return page


class HtmlTree:
    def __init__(self, source: str) -> None:
        self._page = parse_page(source)

    def select(self, selector: str) -> list[Element]:
        return self._page.select(selector)

    def outermost(self, selector: str) -> list[Element]:
        return self._page.select(f":is({selector}):not(:is({selector}) *)")

    def blocks(self, element: Element | None = None, without: str | None = None) -> list[str]:
        return _dismantled(self._copy(element, without))

    def dismantle(self) -> list[str]:
        return _dismantled(self._page.root)

    def view(self, keep: str | None, drop: str | None) -> "HtmlView":
        """What documents.keep and documents.drop leave of the page."""
        base = self._page.select_one("base[href]")
        root = self._page.root
        assert root is not None  # the parser supplies <html>
        if keep or drop:
            parts = (self._copy(each, drop) for each in (self.outermost(keep) if keep else [root]))
            root = Element("div", children=list(filter(None, parts)))
        return HtmlView(root, base.attr("href") if base else None)

    def _copy(self, element: Element | None, without: str | None) -> Element | None:
        original = element or self._page.root
        if original is None or (without and original.matches(without)):
            return None
        # Marked in the whole page first, since a selector may name the element's ancestors.
        marked = original.select(without) if without else []
        for unwanted in marked:
            unwanted.attrs[_MARK] = ""
        part = copy.copy(original)
        for unwanted in marked:
            del unwanted.attrs[_MARK]
        for unwanted in part.select(f"[{_MARK}]:not([{_MARK}] *)") if marked else ():
            unwanted.replace_with(Text(" "))
        return part

    def attribute(self, element: Element, name: str) -> str | None:
        return element.attr(name.lower())


def _dismantled(part: Element | None) -> list[str]:
    """The text of each block. Taking it spoils the element."""
    if part is None:
        return []
    part.remove(UNSEEN).strip_tags(INLINE).normalize()
    return list(part.stripped_strings)


def selector_fault(selector: str) -> str | None:
    """Why a CSS selector is not valid, if it is not."""
    try:
        turbohtml.parse("").select(selector)
    except ValueError as error:
        return str(error).rpartition('": ')[2]
    return None


def check_selector(selector: str | None, key: Key, origin: Origin) -> None:
    if selector is not None and (fault := selector_fault(selector)):
        raise origin.mistake(
            key,
            f'is "{selector}", which is not a valid CSS selector: {fault}.\n'
            """Correct it. Valid ones look like "div.price", "#name" or "a[href*='shop']".""",
        )
