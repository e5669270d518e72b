"""The `zones` block: the words of a page's title, headings and link texts, each apart."""

from collections.abc import Callable, Sequence
from dataclasses import replace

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


class ZonesBlock(Block[WordRules]):
    name = "zones"
    settings_type = WordRules
    parts = dict.fromkeys(_ZONES, Part())
    reads, evidence, has_examples = "tree", "text", True

    def is_auto(self, study: Context) -> bool:
        return study.outline.has_pages

    def settings(self, study: Context) -> WordRules:
        return word_rules(study)

    def parser(self, settings: WordRules, stopwatch: Stopwatch) -> Callable[[Document], object]:
        return zone_texts

    def extract(self, batch: Batch, settings: WordRules) -> Parts:
        return count_zones(batch.parsed[self.name], settings)

    def describe(self, features: Features) -> str:
        return "the words of its title, headings and link texts"


def zone_texts(document: Document) -> dict[str, list[str]]:
    """The text of each element of each zone."""
    return {
        zone: [text for view in document.views for text in view.texts(selector)]
        for zone, (selector, _) in _ZONES.items()
    }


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
