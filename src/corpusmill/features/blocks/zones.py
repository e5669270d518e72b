"""The `zones` block: the words of a page's title, headings and link texts, each apart."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import unescape

import pyarrow.compute as pc

from corpusmill.config.features import Features
from corpusmill.corpus.document import Document
from corpusmill.corpus.timeout import Stopwatch
from corpusmill.features.block import Batch, Block, Context, Part, Parts
from corpusmill.features.blocks.words import WordRules, count_words, word_rules
from corpusmill.features.terms import TermCounts
from corpusmill.features.tokens import tokenise

_ZONES = {
    "title": ("title:not(svg *)", "title: "),
    "headings": ("h1, h2, h3, h4, h5, h6", "heading: "),
    "link_texts": ("a[href]", "link: "),
}
# It serves as the title of a PDF or an office file, beside any in its properties.
_OPENING_HEADING = re.compile(r"(?:<p></p>)*<(h[12])>(.*?)</\1>", re.DOTALL)
_TAG = re.compile("<[^>]*>")


class ZonesBlock(Block[WordRules]):
    name = "zones"
    settings_type = WordRules
    parts = dict.fromkeys(_ZONES, Part())
    reads, evidence, has_examples = "tree", "text", True
    fitting_cost = 1

    def is_auto(self, study: Context) -> bool:
        return study.outline.has_headings

    def settings(self, study: Context) -> WordRules:
        return word_rules(study)

    def parser(self, settings: WordRules, stopwatch: Stopwatch) -> Callable[[Document], object]:
        return zone_texts

    def extract(self, batch: Batch, settings: WordRules) -> Parts:
        return count_zones(batch.parsed[self.name], settings)

    def describe(self, features: Features) -> str:
        return "the words of its title, headings and link texts"


def zone_texts(document: Document) -> dict[str, list[str]]:
    """The text of each element of each zone, but for what the config leaves out of the text."""
    parsing = document.parsing
    zones = {
        zone: [text for view in document.views for text in view.texts(selector)]
        for zone, (selector, _) in _ZONES.items()
    }
    for part in (part for part in document.parts if part.title or part.form == "structured"):
        opening = _OPENING_HEADING.match(part.source)
        heading = [unescape(_TAG.sub("", opening[2]))] if opening else []
        zones["title"] += dict.fromkeys(filter(None, [part.title, *heading]))
    if parsing.is_main_only:
        main = _squeezed(document.text)
        for zone in ("headings", "link_texts"):
            zones[zone] = [text for text in zones[zone] if _squeezed(text) in main]
    return {zone: list(map(parsing.without_patterns, texts)) for zone, texts in zones.items()}


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def count_zones(
    documents: Sequence[dict[str, list[str]]], rules: WordRules
) -> dict[str, TermCounts]:
    zones = {}
    for zone, (_, prefix) in _ZONES.items():
        # Each element is a part of its own, so that no n-gram runs from one link into the next.
        terms = count_words(tokenise([[[text] for text in own[zone]] for own in documents]), rules)
        names = pc.binary_join_element_wise(prefix, terms.vocabulary, "")
        zones[zone] = replace(terms, vocabulary=names)
    return zones


def zone_texts_by_prefix(document: Document) -> dict[str, list[str]]:
    """By the word that opens the names of each zone's terms."""
    return {_ZONES[zone][1].removesuffix(": "): own for zone, own in zone_texts(document).items()}
