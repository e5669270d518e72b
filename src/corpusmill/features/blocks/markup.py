"""The `markup` block. Each feature is named as the CSS selector that counts it."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from turbohtml.query import escape_identifier

from corpusmill.config.features import Features
from corpusmill.corpus.document import Document
from corpusmill.corpus.html import HtmlView
from corpusmill.corpus.timeout import Stopwatch
from corpusmill.features.block import Batch, Block, Context, NoSettings, Parts
from corpusmill.features.terms import count_named

_HOST = re.compile(r"(?:https?:)?(//[\w.-]+)", re.IGNORECASE)
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
_LINKING = {"a": "href", "link": "href", "form": "action", "object": "data"} | dict.fromkeys(
    ("img", "script", "iframe", "embed", "source"), "src"
)
# Attributes whose value says what an element is, and is not free text.
_DESCRIBING = ("type", "role", "rel", "name", "property", "itemprop", "itemtype")
_LONGEST_VALUE = 60


class MarkupBlock(Block[NoSettings]):
    name, family = "markup", "markup"
    libraries = ("soupsieve",)
    reads, may_leak, fitting_cost = "tree", True, 1

    def is_auto(self, study: Context) -> bool:
        return study.outline.has_pages

    def parser(self, settings: NoSettings, stopwatch: Stopwatch) -> Callable[[Document], object]:
        return count_markup

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        return {"markup": count_named(batch.parsed[self.name])}

    def describe(self, features: Features) -> str:
        return "counts of its markup"


def count_markup(document: Document) -> dict[str, int]:
    counts: dict[str, int] = {}
    for view in document.views:
        for selector, count in _selectors(view):
            counts[selector] = counts.get(selector, 0) + count
    return counts


def _selectors(view: HtmlView) -> Iterator[tuple[str, int]]:
    tags, attributes = view.names()
    yield from ((_escaped(tag), count) for tag, count in tags.items())
    yield from ((f"[{_escaped(name)}]", count) for name, count in attributes.items())
    yield from ((f"#{_escaped(id)}", count) for id, count in view.values("id").items() if id)
    for classes, count in view.values("class").items():
        yield from ((selector, count) for selector in _class_selectors(classes))
    for name in filter(attributes.__contains__, _DESCRIBING):
        for value, count in view.values(name).items():
            if len(value) <= _LONGEST_VALUE:
                yield f"[{name}={_quoted(value)}]", count
    for value, count in view.values("content", "meta[@property='og:type']").items():
        yield f"meta[property='og:type'][content={_quoted(value)}]", count
    for tag in filter(tags.__contains__, _LINKING):
        for address, count in view.values(_LINKING[tag], tag).items():
            if host := _HOST.match(address):
                yield f"{tag}[{_LINKING[tag]}*='{host[1]}']", count


@lru_cache(maxsize=100_000)
def _class_selectors(classes: str) -> list[str]:
    """Whole class names, and the words in them, which different sites have in common."""
    names = (f".{_escaped(name)}" for name in classes.split())
    words = (f"[class*={word.lower()} i]" for word in _CLASS_WORD.findall(classes))
    return list(dict.fromkeys([*names, *words]))


@lru_cache(maxsize=100_000)
def _escaped(name: str) -> str:
    """As Soup Sieve has it, which is slow to load, and differs only in some control characters."""
    if name.isprintable():
        return escape_identifier(name)
    import soupsieve

    return soupsieve.escape(name)


def _quoted(value: str) -> str:
    return "'" + re.sub(r"['\\\x00-\x1f]", lambda found: f"\\{ord(found[0]):x} ", value) + "'"
