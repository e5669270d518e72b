"""Reads a shard's documents and takes every raw feature from them, in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpusmill.config.declared import Declared
from corpusmill.config.features import WordRules
from corpusmill.corpus.document import Document
from corpusmill.corpus.loading import Status, Unreadable, load_document, time_limit
from corpusmill.corpus.shards import Entry
from corpusmill.features.declared import Measurer, declared_columns, measurers
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.fingerprints import Fingerprints, fingerprint
from corpusmill.features.python import Value
from corpusmill.features.statistics import text_statistics
from corpusmill.features.tokens import tokenise
from corpusmill.features.words import count_words


@dataclass(frozen=True)
class Extraction:
    """All that decides a document's raw features. A saved model carries it."""

    keep: str | None = None
    drop: str | None = None
    declared: dict[str, Declared] = field(default_factory=dict)
    words: WordRules | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    id: str
    status: Status
    detail: str | None = None


@dataclass(frozen=True)
class Extracted:
    # Of every document; the rest is of the readable ones.
    readings: list[Reading]
    features: FeatureSet
    fingerprints: Fingerprints | None


def extract(
    entries: Sequence[Entry], root: Path, extraction: Extraction, *, fingerprints: bool = False
) -> Extracted:
    measure = measurers(extraction.declared)
    readings, documents, measured = [], [], []
    for entry in entries:
        try:
            document = load_document(entry, root, extraction.keep, extraction.drop)
            reading = _reading(document)
            measured.append({name: _value(name, each, document) for name, each in measure.items()})
            documents.append(document)
        except Unreadable as fault:
            reading = Reading(entry.id, fault.status, fault.detail)
        readings.append(reading)

    tokens = tokenise([document.part_texts for document in documents])
    statistics = text_statistics(tokens)
    features = FeatureSet(
        ids=[document.id for document in documents],
        values={
            "declared": declared_columns(extraction.declared, measured, statistics),
            "statistics": statistics,
        },
        terms={"words": count_words(tokens, extraction.words)} if extraction.words else {},
    )
    texts = [document.text for document in documents]
    return Extracted(readings, features, fingerprint(texts, tokens) if fingerprints else None)


def _reading(document: Document) -> Reading:
    if document.text:
        return Reading(document.id, "ok")
    detail = "no text in what documents.keep selects" if document.keep else "no text"
    return Reading(document.id, "empty", detail)


def _value(name: str, measurer: Measurer, document: Document) -> Value:
    with time_limit(f"the feature {name}"):
        return measurer(document).value
