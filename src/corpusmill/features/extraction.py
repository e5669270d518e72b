"""Reads a shard's documents and takes every raw feature from them, in one pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from corpusmill.arrays import Column
from corpusmill.config.declared import Declared
from corpusmill.config.features import WordRules
from corpusmill.corpus.decoding import decode
from corpusmill.corpus.document import Document, Paragraphs
from corpusmill.corpus.handfuls import fetch_handfuls
from corpusmill.corpus.items import Item, Unreadable
from corpusmill.corpus.links import PageLinks
from corpusmill.corpus.loading import as_document
from corpusmill.corpus.overtime import stopwatch
from corpusmill.corpus.shards import Entry
from corpusmill.features.characters import count_characters
from corpusmill.features.declared import Measurer, declared_columns, measurers
from corpusmill.features.embeddings import embed_texts
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.fingerprints import Fingerprints, fingerprint
from corpusmill.features.linguistic import count_linguistic
from corpusmill.features.markup import count_markup
from corpusmill.features.python import Value
from corpusmill.features.readings import Reading, as_readings, reading_of
from corpusmill.features.statistics import text_statistics
from corpusmill.features.terms import TermCounts, count_named
from corpusmill.features.tokens import Tokens, tokenise
from corpusmill.features.words import count_words
from corpusmill.features.zones import count_zones, zone_texts


@dataclass(frozen=True)
class Extraction:
    """All that decides a document's raw features. A saved model carries it."""

    keep: str | None = None
    drop: str | None = None
    declared: dict[str, Declared] = field(default_factory=dict)
    # The blocks of terms to count, and the settings of those that have any.
    blocks: list[str] = field(default_factory=list)
    words: WordRules = field(default_factory=WordRules)
    character_ngrams: int | None = None
    spacy_model: str | None = None
    embedding_model: str | None = None
    # A hash of that model's files, so that other vectors are never taken for its own.
    embedding_digest: str | None = None
    reads_links: bool = False

    @cached_property
    def reads_text(self) -> bool:
        return not _READ_THE_TEXT.isdisjoint(self.blocks) or any(
            each.selector is None for each in self.declared.values() if not each.ratio
        )


@dataclass(frozen=True)
class Extracted:
    # Of every document; the rest is of the readable ones.
    readings: Column
    features: FeatureSet
    fingerprints: Fingerprints | None = None
    links: list[list[PageLinks]] = field(default_factory=list)


class _Gleaning(NamedTuple):
    """What is kept of a document. Its tree is many times larger, and goes with its handful."""

    id: str
    declared: dict[str, Value]
    paragraphs: list[Paragraphs]
    # The rest are empty unless the study needs them.
    text: str
    zones: dict[str, list[str]]
    markup: dict[str, int]
    links: list[PageLinks]


@dataclass(frozen=True)
class _Batch:
    documents: list[_Gleaning]
    tokens: Tokens
    # A folder for what is too slow to compute twice.
    store: Path | None

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]


_COUNTERS: dict[str, Callable[[_Batch, Extraction], dict[str, TermCounts]]] = {
    "words": lambda batch, how: {"words": count_words(batch.tokens, how.words)},
    "characters": lambda batch, how: {
        "characters": count_characters(batch.texts, how.character_ngrams or 1)
    },
    "zones": lambda batch, how: count_zones([each.zones for each in batch.documents], how.words),
    "markup": lambda batch, _: {"markup": count_named([each.markup for each in batch.documents])},
    "linguistic": lambda batch, how: {
        "linguistic": count_linguistic(batch.texts, how.spacy_model or "")
    },
    "embeddings": lambda batch, how: {
        "embeddings": embed_texts(batch.texts, how.embedding_model or "", batch.store)
    },
}
COUNTED_BLOCKS = tuple(_COUNTERS)
_READ_THE_TEXT = frozenset({"characters", "linguistic", "embeddings"})


def extract(
    entries: Sequence[Entry],
    root: Path,
    extraction: Extraction,
    *,
    fingerprints: bool = False,
    store: Path | None = None,
) -> Extracted:
    readings, documents = _read(entries, root, extraction)
    tokens = tokenise([document.paragraphs for document in documents])
    batch, statistics = _Batch(documents, tokens, store), text_statistics(tokens)
    measured = [document.declared for document in documents]
    features = FeatureSet(
        ids=[document.id for document in documents],
        values={
            "declared": declared_columns(extraction.declared, measured, statistics),
            "statistics": statistics,
        },
        terms={
            part: counts
            for block in extraction.blocks
            for part, counts in _COUNTERS[block](batch, extraction).items()
        },
    )
    prints = fingerprint(tokens) if fingerprints else None
    links = [document.links for document in documents if extraction.reads_links]
    return Extracted(as_readings(readings), features, prints, links)


def rehearse() -> None:
    """Have the libraries load the tables that they would otherwise load for the first document."""
    page = decode("<p>Déjà vu, 世界.".encode("cp1252", "xmlcharrefreplace"))
    extract([Entry("", (Item("", text=page),))], Path(), Extraction(blocks=["words"]))


def _read(
    entries: Sequence[Entry], root: Path, how: Extraction
) -> tuple[list[Reading], list[_Gleaning]]:
    features = measurers(how.declared)
    readings: list[Reading] = []
    gleanings = []
    with stopwatch() as time:
        for handful in fetch_handfuls(entries, root):
            gleaned = (
                handful.then(lambda fetched: as_document(fetched, how.keep, how.drop))
                .then(lambda document: _parsed(document, how))
                .then(lambda document: (document, _measure(document, features, time)))
                .then(lambda measured: _glean(*measured, how))
            )
            for id, outcome in zip(gleaned.ids, gleaned.outcomes, strict=True):
                if isinstance(outcome, Unreadable):
                    readings.append((id, outcome.status, outcome.detail))
                else:
                    readings.append(reading_of(id, outcome.paragraphs, how.keep))
                    gleanings.append(outcome)
    return readings, gleanings


def _parsed(document: Document, how: Extraction) -> Document:
    """With its trees and text made, so that the first feature's time is its own."""
    _ = document.trees
    if how.reads_text:
        _ = document.text
    return document


def _measure(
    document: Document, features: dict[str, Measurer], time: Callable[[str | None], None]
) -> dict[str, Value]:
    values = {}
    try:
        for name, measurer in features.items():
            time(name)
            values[name] = measurer.value(document)
    finally:
        time(None)
    return values


def _glean(document: Document, declared: dict[str, Value], how: Extraction) -> _Gleaning:
    text = document.text if how.reads_text else ""
    zones = zone_texts(document) if "zones" in how.blocks else {}
    markup = count_markup(document) if "markup" in how.blocks else {}
    links = [view.links() for view in document.views] if how.reads_links else []
    return _Gleaning(document.id, declared, document.dismantle(), text, zones, markup, links)
