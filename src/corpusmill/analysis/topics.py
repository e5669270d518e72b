"""Topics: a mixture for each document, learned from its content words and no label.

From a random start, topic models find poor topics. So these start from clusters, of the encoder's
vectors if there are any. A mixture of unigrams (Nigam et al., 2000) refines the clusters, and gives
each document a prior. Then each word is dealt out among the topics, as in probabilistic latent
semantic analysis (Hofmann, 1999).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.analysis.clusters import MOST_CLUSTERS, MOST_DOCUMENTS, find_centres, sample_of
from corpusmill.analysis.content_words import ContentWords
from corpusmill.arrays import (
    Column,
    FloatArray,
    Sparse,
    descending,
    divide,
    highest_first,
    row_of_each_value,
    unit_rows,
    unit_vectors,
    with_values,
)
from corpusmill.errors import UserError
from corpusmill.features.feature_set import FeatureSet
from corpusmill.progress import track
from corpusmill.targets.calibration import softmax

PARTS = ("words", "embeddings")
_MOST_TERMS = 10_000
# Set on the training parts of four corpora: how sharply a document leans to the nearest cluster
# of the encoder's, and as how many words its prior counts.
_SHARPNESS, _PRIOR_WORDS = 10.0, 10.0
_SMOOTHING, _ROUNDS_TO_LEARN, _ROUNDS_TO_APPLY = 0.1, 5, 10
# The words' weight in each round. A low one lets documents move, and a high one then decides.
_ANNEALING = [1.0] * 10 + [2.0] * 5
_TERMS_SHOWN, _DOCUMENTS_SHOWN = 10, 3
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class TopicSettings:
    k: int | None
    seed: int
    # The language of the words' stemmer, if they have one.
    stem: str | None = None
    # Whether the config asks for them, so that it is a mistake if there can be none.
    is_asked: bool = True


@dataclass(frozen=True)
class Topic:
    terms: list[str]
    typical: list[str]


@dataclass(frozen=True)
class _Vocabulary:
    words: Column
    idf: FloatArray

    def counts(self, features: FeatureSet) -> Sparse:
        """A word that is repeated says less each time."""
        counts = features.terms["words"].aligned(self.words).counts
        return with_values(counts, 1 + np.log(counts.data))

    def tfidf(self, counts: Sparse) -> Sparse:
        return unit_rows(with_values(counts, counts.data * self.idf[counts.indices]))


_Leaning = Callable[[FeatureSet], FloatArray | float]


def find_topics(
    shards: Callable[[], Iterable[FeatureSet]], settings: TopicSettings, languages: Sequence[str]
) -> tuple[pa.Table, list[Topic]]:
    """Each document's shares, in order of id, and the topics. They are learned from a sample."""
    sample = sample_of(shards(), MOST_DOCUMENTS, settings.seed).by_passage()
    sample = sample.take(np.arange(0, len(sample.ids), len(sample.ids) // (2 * MOST_DOCUMENTS) + 1))
    vocabulary = _learn_vocabulary(sample, ContentWords(languages, settings.stem), settings)
    if vocabulary is None:
        return pa.table({"id": pa.array(sorted(id for each in shards() for id in each.ids))}), []
    counts = vocabulary.counts(sample)
    weighted = vocabulary.tfidf(counts)
    priors, leaning = _start(sample, weighted, settings)
    leanings = leaning(sample)
    for weight in track(_ANNEALING, "start"):
        evidence = weight * np.log(_normalised(weighted.T @ priors + _SMOOTHING, axis=0))
        priors = softmax(weighted @ evidence + leanings)
    shares, terms = priors, _normalised(counts.T @ priors + _SMOOTHING, axis=0)
    for _ in track(range(_ROUNDS_TO_LEARN), "round"):
        ratios = _ratios(counts, shares, terms)
        shares, terms = (
            _normalised(shares * (ratios @ terms) + _PRIOR_WORDS * priors, axis=1),
            _normalised(terms * (ratios.T @ shares) + _SMOOTHING, axis=0),
        )
    order = descending(shares.sum(axis=0), 9)

    ids, mixtures = [], []
    for shard in shards():
        units = shard.by_passage()
        own = vocabulary.counts(units)
        priors = softmax(vocabulary.tfidf(own) @ evidence + leaning(units))
        ids += shard.ids
        mixtures.append(shard.by_document(_mixtures(own, priors, terms)[:, order]))
    columns = {f"topic_{n}": own for n, own in enumerate(np.vstack(mixtures).round(9).T.copy(), 1)}
    table = pa.table({"id": pa.array(ids, pa.string())} | columns).sort_by("id")
    topics = _describe(sample.ids, vocabulary.words, counts, shares[:, order], terms[:, order])
    return table, topics


def _learn_vocabulary(
    sample: FeatureSet, content: ContentWords, settings: TopicSettings
) -> _Vocabulary | None:
    words, size = sample.terms["words"], len(sample.ids)
    documents = np.bincount(words.counts.indices, minlength=len(words.vocabulary)).astype(float)
    is_shared = (documents >= 2) & (documents <= max(2, 0.7 * size))
    kept = np.sort(
        highest_first(documents * is_shared * content.among(words.vocabulary), _MOST_TERMS)
    )
    if len(kept) >= 2:
        return _Vocabulary(words.vocabulary.take(kept), np.log(size / documents[kept]) + 1)
    if settings.is_asked:
        raise UserError(
            "There can be no topics, since the documents share no words but those that most of "
            "them have.\nAdd documents, or remove topics from the config."
        )
    return None


def _start(
    sample: FeatureSet, weighted: Sparse, settings: TopicSettings
) -> tuple[FloatArray, _Leaning]:
    """Each document's cluster as shares, and the log-odds that an encoder adds to the words'."""
    from sklearn.utils.extmath import randomized_svd

    if is_encoded := "embeddings" in sample.vectors:
        mean = sample.vectors["embeddings"].mean(axis=0, dtype=float)
        points = unit_vectors(sample.vectors["embeddings"] - mean)
    else:
        # Later axes stand for small, tight groups, which would each take a topic.
        size = min((settings.k or MOST_CLUSTERS) + 1, *weighted.shape)
        _, _, axes = randomized_svd(weighted, size, n_iter=5, random_state=settings.seed)
        points = unit_vectors(weighted @ axes.T)
    has_words = np.diff(weighted.indptr) > 0
    centres = unit_vectors(find_centres(points[has_words], settings.k, settings.seed, "topics")[0])

    def leaning(features: FeatureSet) -> FloatArray | float:
        if not is_encoded:
            return 0.0
        return _SHARPNESS * unit_vectors(features.vectors["embeddings"] - mean) @ centres.T

    return np.eye(len(centres))[(points @ centres.T).argmax(axis=1)], leaning


def _normalised(weights: FloatArray, axis: int) -> FloatArray:
    return divide(weights, weights.sum(axis=axis, keepdims=True))


def _ratios(counts: Sparse, shares: FloatArray, terms: FloatArray) -> Sparse:
    """Each count over the chance of its word in its document. `terms` is (words, topics)."""
    rows, chances = row_of_each_value(counts), np.empty(counts.nnz)
    for start in range(0, counts.nnz, _CELLS_AT_ONCE):
        own = slice(start, start + _CELLS_AT_ONCE)
        pairs = shares.take(rows[own], axis=0), terms.take(counts.indices[own], axis=0)
        chances[own] = np.einsum("nk,nk->n", *pairs)
    return with_values(counts, counts.data / chances)


def _mixtures(counts: Sparse, priors: FloatArray, terms: FloatArray) -> FloatArray:
    shares = priors
    for _ in range(_ROUNDS_TO_APPLY):
        dealt = shares * (_ratios(counts, shares, terms) @ terms)
        shares = _normalised(dealt + _PRIOR_WORDS * priors, axis=1)
    return shares


def _describe(
    ids: list[str], vocabulary: Column, counts: Sparse, shares: FloatArray, terms: FloatArray
) -> list[Topic]:
    """A distinctive term is both common in its topic and commoner there than in the others."""
    lifts = terms / terms.mean(axis=1, keepdims=True)
    weights = terms * np.log(lifts) if terms.shape[1] > 1 else terms
    topics = []
    for own, share in zip(weights.T, shares.T, strict=True):
        top = highest_first(own.round(12), _TERMS_SHOWN)
        fits = (share * counts[:, top].sign().sum(axis=1)).round(9)
        typical = dict.fromkeys(ids[row] for row in highest_first(fits, 10 * _DOCUMENTS_SHOWN))
        topics.append(Topic(vocabulary.take(top).to_pylist(), list(typical)[:_DOCUMENTS_SHOWN]))
    return topics
