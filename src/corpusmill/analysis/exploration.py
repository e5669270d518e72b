"""The corpus's commonest terms, its collocations, and a map of a sample of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from corpusmill.analysis.clusters import (
    Clustering,
    ClusterSettings,
    cluster_documents,
    clustering_preprocessing,
    sample_of,
)
from corpusmill.analysis.content_words import ContentWords
from corpusmill.analysis.false_discoveries import discoveries, enrichment_p
from corpusmill.arrays import FloatArray, divide, highest_first
from corpusmill.corpus.records import among
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.terms import TermCounts
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task

MOST_DOCUMENTS = 10_000
MOST_MAPPED = 1500
_TERMS_SHOWN, _TERMS_IN_CLOUD = 20, 60
_FEWEST_OCCURRENCES = 3


@dataclass(frozen=True)
class Exploration:
    n_documents: int
    # Each word with its occurrences and its documents.
    commonest: list[tuple[str, int, int]]
    # Each pair with its occurrences and its log-likelihood ratio.
    collocations: list[tuple[str, int, float]]
    # The weights of the words for a cloud: of the whole, under "", and of each class.
    clouds: dict[str, dict[str, float]]
    mapped: Clustering


def training_classes(task: Task, split: Split) -> tuple[FeatureSet, dict[str, list[str]]]:
    """The training documents, and the ids in each class if the target has classes."""
    rows, ids = split.described, task.features.ids
    members = task.target.type.outcomes(task.truth[rows]).T
    classes = {
        name: [ids[row] for row in rows[own > 0]]
        for name, own in zip(task.target.classes, members, strict=False)
    }
    return task.features.take(rows), classes


def explore(
    shards: Iterable[FeatureSet],
    classes: dict[str, list[str]],
    settings: ClusterSettings,
    languages: Sequence[str] = (),
) -> Exploration:
    """`classes` gives the documents of each class."""
    blocks = {"words", *clustering_preprocessing(settings.preprocessing)}
    sample = sample_of((shard.only(blocks) for shard in shards), MOST_DOCUMENTS, settings.seed)
    small = sample_of([sample], MOST_MAPPED, settings.seed)
    _, mapped = cluster_documents(lambda: [small], settings, languages)
    if "words" not in sample.terms:
        return Exploration(len(sample.ids), [], [], {}, mapped)
    words = sample.terms["words"]
    content = ContentWords(languages, settings.stem)
    single = words.aligned(words.vocabulary.filter(content.among(words.vocabulary)))
    totals = single.counts.sum(axis=0).astype(float)
    documents = np.bincount(single.counts.indices, minlength=len(totals))
    commonest = [
        (single.vocabulary[at].as_py(), int(totals[at]), int(documents[at]))
        for at in highest_first(totals, _TERMS_SHOWN)
    ]
    places = {id: row for row, id in enumerate(sample.ids)}
    members = {name: list(among(places, ids).values()) for name, ids in sorted(classes.items())}
    return Exploration(
        len(sample.ids),
        commonest,
        collocations(words, _TERMS_SHOWN, content),
        _clouds(single, members),
        mapped,
    )


def log_likelihood(
    both: FloatArray, first: FloatArray, second: FloatArray, total: float
) -> FloatArray:
    """Dunning's G² of a two-by-two table, negative where the two avoid each other."""
    observed = np.array([both, first - both, second - both, total - first - second + both])
    rest_first, rest_second = total - first, total - second
    expected = (
        np.array(
            [first * second, first * rest_second, rest_first * second, rest_first * rest_second]
        )
        / total
    )
    ratios = np.where((observed > 0) & (expected > 0), divide(observed, expected), 1)
    return 2 * (observed * np.log(ratios)).sum(axis=0) * np.sign(both - expected[0])


def collocations(
    words: TermCounts, count: int, content: ContentWords | None = None
) -> list[tuple[str, int, float]]:
    totals = words.counts.sum(axis=0).astype(float)
    is_pair = pc.count_substring(words.vocabulary, " ").to_numpy() == 1
    # One document's table of figures is no habit of the corpus.
    is_pair &= ~pc.match_substring_regex(words.vocabulary, r"(^| )[^\p{L} ]+( |$)").to_numpy(False)
    is_pair &= np.bincount(words.counts.indices, minlength=len(totals)) >= min(
        3, len(words.lengths)
    )
    pairs = np.flatnonzero(is_pair & (totals >= _FEWEST_OCCURRENCES))
    if not len(pairs):
        return []
    halves = pc.split_pattern(words.vocabulary.take(pairs), " ")
    is_telling = (
        np.all([content.among(pc.list_element(halves, x)) for x in (0, 1)], 0) if content else 1
    )
    first, second = (
        totals[pc.index_in(pc.list_element(halves, side), words.vocabulary).to_numpy()]
        for side in (0, 1)
    )
    ratios = log_likelihood(totals[pairs], first, second, float(words.lengths.sum())) * is_telling
    return [
        (words.vocabulary[pairs[at]].as_py(), int(totals[pairs[at]]), float(ratios[at]))
        for at in highest_first(ratios, count)
    ]


def _clouds(single: TermCounts, members: dict[str, list[int]]) -> dict[str, dict[str, float]]:
    """A class's cloud shows the words that more of its documents hold than the others' do."""
    present, size = single.counts.sign(), len(single.lengths)
    documents = present.sum(axis=0).astype(float)
    weights = {"": documents * np.log(size / np.maximum(documents, 1)) ** 2}
    sizes = {name: len(rows) for name, rows in members.items() if rows}
    counts = [present[members[name]].sum(axis=0).astype(float) for name in sizes]
    p = [
        enrichment_p(own, documents, n, size) for own, n in zip(counts, sizes.values(), strict=True)
    ]
    for (name, n), own, is_clear in zip(sizes.items(), counts, discoveries(p), strict=True):
        weights[name] = log_likelihood(own, documents, np.full_like(own, n), size) * is_clear
    return {
        name: {
            single.vocabulary[at].as_py(): float(own[at])
            for at in highest_first(own, _TERMS_IN_CLOUD)
        }
        for name, own in weights.items()
    }
