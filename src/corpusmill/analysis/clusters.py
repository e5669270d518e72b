"""Groups documents by k-means on their reduced features."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from corpusmill.analysis.content_words import ContentWords
from corpusmill.arrays import FloatArray, IntArray, descending, unit_vectors
from corpusmill.config.sections import Reducing
from corpusmill.errors import UserError, counted
from corpusmill.features.block import PreprocessingConfig
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.fingerprints import stable_hash
from corpusmill.features.registry import (
    BLOCKS,
    TABLE_PARTS,
    block_of,
    selectable_parts,
)
from corpusmill.preprocessing.association import pearson, presence
from corpusmill.preprocessing.balance import learn_balance
from corpusmill.preprocessing.reduction import learn_reduction
from corpusmill.preprocessing.scaling import Preprocessing, learn_scaling, lenient
from corpusmill.preprocessing.task import Preparation
from corpusmill.progress import track

# The clusters are learned from a sample, so that memory does not follow the corpus.
MOST_DOCUMENTS = 10_000
COMPONENTS = 50
MOST_CLUSTERS = 12
_MOST_FOR_SILHOUETTE = 2000
# Rarer terms hardly move the leading components, and make up most of their cost.
_MOST_TERMS = 20_000
_TERMS_SHOWN, _DOCUMENTS_SHOWN = 8, 3


@dataclass(frozen=True)
class ClusterSettings:
    preprocessing: Preprocessing
    k: int | None
    seed: int
    # The language of the words' stemmer, if they have one.
    stem: str | None = None


@dataclass(frozen=True)
class Cluster:
    size: int
    terms: list[str]
    typical: list[str]


@dataclass(frozen=True)
class Clustering:
    # Cluster 1 comes first, and is the largest in the sample.
    clusters: list[Cluster]
    silhouettes: dict[int, float]
    # The sample's documents, with the cluster of each and its first two components.
    ids: list[str]
    numbers: IntArray
    points: FloatArray


def cluster_documents(
    shards: Callable[[], Iterable[FeatureSet]],
    settings: ClusterSettings,
    languages: Sequence[str] = (),
) -> tuple[pa.Table, Clustering]:
    preprocessing = clustering_preprocessing(settings.preprocessing)
    sample = sample_of(
        (shard.only(preprocessing) for shard in shards()), MOST_DOCUMENTS, settings.seed
    )
    vocabularies = sample.vocabularies
    preparation = learn_space(sample, preprocessing, COMPONENTS, settings.seed)
    points = points_of(sample, preparation)
    centres, silhouettes = find_centres(points, settings.k, settings.seed, "clustering.k")

    ids: list[str] = []
    numbers = []
    for shard in shards():
        ids += shard.ids
        numbers.append(_nearest(points_of(shard.aligned(vocabularies), preparation), centres))
    assigned = np.concatenate(numbers)
    table = pa.table({"id": pa.array(ids, pa.string()), "cluster": assigned + 1}).sort_by("id")

    own = _nearest(points, centres)
    columns = preparation.scaling.names(vocabularies)
    names, blocks = columns["feature"].combine_chunks(), columns["block"].to_numpy()
    strengths = pearson(presence(preparation.scaling.apply(sample)), np.eye(len(centres))[own])
    is_named = np.isin(blocks, [name for name, block in BLOCKS.items() if block.is_named])
    if (is_word := blocks == "words").any():
        strengths *= is_named | (is_word & ContentWords(languages, settings.stem).among(names))
    clusters = []
    for number, centre in enumerate(centres):
        terms = descending(strengths[number], 10)[:_TERMS_SHOWN]
        distances = np.where(own == number, ((points - centre) ** 2).sum(axis=1), np.inf)
        typical = descending(-distances, 10)[: min(_DOCUMENTS_SHOWN, (own == number).sum())]
        top_terms = names.take(terms[strengths[number, terms] > 0]).to_pylist()
        clusters.append(
            Cluster(
                int((assigned == number).sum()), top_terms, [sample.ids[row] for row in typical]
            )
        )
    return table, Clustering(clusters, silhouettes, sample.ids, own + 1, points[:, :2].copy())


def clustering_preprocessing(preprocessing: Preprocessing) -> Preprocessing:
    """What documents say, and what the user has named. Markup would only sort them by site."""
    content = [part for part in preprocessing if block_of(part).is_content]
    return lenient(preprocessing, content or selectable_parts(preprocessing))


def sample_of(shards: Iterable[FeatureSet], most: int, seed: int) -> FeatureSet:
    """The documents with the lowest hashes, whichever shards they are in."""

    def lowest(features: FeatureSet) -> FeatureSet:
        lots = np.array([stable_hash(f"{seed}:{id}") for id in features.ids], dtype=np.uint64)
        return features.take(np.sort(np.argsort(lots)[:most])).pruned()

    parts: list[FeatureSet] = []
    for shard in shards:
        parts.append(lowest(shard))
        if sum(len(part.ids) for part in parts) > 2 * most:
            parts = [lowest(merge_features(parts, {}))]
    return lowest(merge_features(parts, {}))


def learn_space(
    features: FeatureSet, preprocessing: Preprocessing, components: int, seed: int
) -> Preparation:
    fewer = {part: _with_fewer_terms(own) for part, own in preprocessing.items()}
    scaling = learn_scaling(features, np.arange(len(features.ids)), fewer)
    matrix = scaling.apply(features)
    balance = learn_balance(matrix, scaling.rates)
    matrix = balance.apply(matrix) if balance else matrix
    reduction = learn_reduction(matrix, Reducing(method="pca", components=components), seed)
    return Preparation(scaling, {}, balance, reduction)


def _with_fewer_terms(config: PreprocessingConfig) -> PreprocessingConfig:
    if (pruning := config.pruning) is None:
        return config
    most = min(pruning.max_terms or _MOST_TERMS, _MOST_TERMS)
    return replace(config, pruning=pruning.model_copy(update={"max_terms": most}))


def points_of(features: FeatureSet, preparation: Preparation) -> FloatArray:
    """Texts are compared by direction, so their points lie on a sphere."""
    points = preparation.apply(features).values.toarray()
    if all(block in TABLE_PARTS for block in preparation.scaling.parts):
        return points
    return unit_vectors(points)


def find_centres(
    points: FloatArray, k: int | None, seed: int, key: str
) -> tuple[FloatArray, dict[int, float]]:
    """The largest cluster's first, and the silhouette of each number tried. `key` sets `k`."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import pairwise_distances, silhouette_score

    different = len(np.unique(points.round(9), axis=0))
    if k and k > different:
        raise UserError(
            f"{key} is {k}, but there are only "
            f"{counted(different, 'different document')}.\n"
            "Lower it, or set it to auto."
        )
    sizes = [k] if k else range(2, min(MOST_CLUSTERS, different, len(points) // 3) + 1)
    if not sizes:
        return points.mean(axis=0, keepdims=True), {}
    some = points[:: len(points) // _MOST_FOR_SILHOUETTE + 1]
    distances, silhouettes = pairwise_distances(some), {}
    for size in track(sizes, "number of clusters"):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of copies
            numbers = KMeans(min(size, len(some)), n_init=2, random_state=seed).fit_predict(some)
        if 1 < len(set(numbers)) < len(some):
            silhouettes[size] = float(silhouette_score(distances, numbers, metric="precomputed"))
    size = max(sizes, key=lambda each: silhouettes.get(each, -1))
    chosen = KMeans(size, n_init=5, random_state=seed).fit(points)
    return chosen.cluster_centers_[
        np.argsort(-np.bincount(chosen.labels_), kind="stable")
    ], silhouettes


def _nearest(points: FloatArray, centres: FloatArray) -> IntArray:
    return (points @ centres.T - (centres**2).sum(axis=1) / 2).round(10).argmax(axis=1)
