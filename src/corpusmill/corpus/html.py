"""HTML as a browser parses it. This is the only module that knows the fast parser."""

import copy

import turbohtml
from turbohtml import Element

from corpusmill.corpus.trees import join_blocks

_UNSEEN = "script, style, iframe, noembed, noframes, svg title, svg desc"
# Elements that a browser sets apart from the text around them. All others run on, so that
# <b>W</b>ord is one word.
_BLOCKS = """
    address article aside audio blockquote body br button canvas caption center dd details dialog
    dir div dl dt embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header
    hgroup hr html img input legend li listing main marquee menu nav noscript object ol optgroup
    option p plaintext pre rt search section select summary svg table tbody td text textarea
    tfoot th thead title tr ul video xmp
"""
_INLINE = f":not({','.join(_BLOCKS.split())})"


class HtmlTree:
    def __init__(self, source: str) -> None:
        self._page = turbohtml.parse(source, positions=False, allow_declarative_shadow_roots=False)
        for template in self._page.select("template"):
            template.clear()  # a browser's selectors do not look inside one

    def select(self, selector: str) -> list[Element]:
        return self._page.select(selector)

    def outermost(self, selector: str) -> list[Element]:
        return self._page.select(f":is({selector}):not(:is({selector}) *)")

    def text(self, element: Element | None = None, without: str | None = None) -> str:
        original = element or self._page.root
        assert original is not None  # the parser supplies <html>
        if without and original.matches(without):
            return ""
        if without:
            # Marked in the whole page first, since a selector may name the element's ancestors.
            for unwanted in (marked := original.select(without)):
                unwanted.attrs["corpusmill-unwanted"] = ""
        part = copy.copy(original)
        if without:
            for unwanted in marked:
                del unwanted.attrs["corpusmill-unwanted"]
            for unwanted in part.select("[corpusmill-unwanted]"):
                unwanted.clear()
        part.remove(_UNSEEN).strip_tags(_INLINE).normalize()
        return join_blocks(part.strings)

    def attribute(self, element: Element, name: str) -> str | None:
        return element.attr(name.lower())


def selector_fault(selector: str) -> str | None:
    """Why a CSS selector is not valid, if it is not."""
    try:
        turbohtml.parse("").select(selector)
    except ValueError as error:
        return str(error).rpartition('": ')[2]
    return None
