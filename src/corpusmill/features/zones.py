"""The `zones` block: the words of a page's title, headings and link texts, each apart."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from corpusmill.config.features import WordRules
from corpusmill.corpus.document import Document
from corpusmill.features.terms import TermCounts
from corpusmill.features.tokens import tokenise
from corpusmill.features.words import count_words

_ZONES = {
    "title": ("title:not(svg *)", "title: "),
    "headings": ("h1, h2, h3, h4, h5, h6", "heading: "),
    "link_texts": ("a[href]", "link: "),
}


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
