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


def count_zones(documents: Sequence[Document], rules: WordRules) -> dict[str, TermCounts]:
    zones = {}
    for zone, (selector, prefix) in _ZONES.items():
        texts = [
            [text for view in document.views for text in view.texts(selector)]
            for document in documents
        ]
        terms = count_words(tokenise(texts), rules)
        names = pc.binary_join_element_wise(prefix, terms.vocabulary, "")
        zones[zone] = replace(terms, vocabulary=names)
    return zones
