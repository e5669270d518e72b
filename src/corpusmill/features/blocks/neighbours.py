"""The `neighbours` block: degrees, linked documents' averaged features, and their labels' votes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.arrays import (
    Column,
    IntArray,
    Sparse,
    divide,
    row_of_each_value,
    unit_rows,
    with_values,
)
from corpusmill.config.features import Features
from corpusmill.features.block import (
    Block,
    Context,
    Member,
    NoSettings,
    Part,
    Parts,
    PreprocessingConfig,
    Transform,
)
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.graph import Graph, Relation
from corpusmill.features.terms import TermCounts
from corpusmill.features.transforms.weighting import learn_neighbour_weights
from corpusmill.progress import track

# An average over a hub's neighbours would otherwise hold most of the vocabulary.
MOST_TERMS = 500
# The blocks that a document lends to its neighbours.
LENT = ("declared", "columns", "words")
_VALUES_AT_ONCE = 10_000_000


class NeighboursBlock(Block[NoSettings]):
    """It is taken from the whole network at once, by `neighbour_features`."""

    name = "neighbours"
    parts = {"links": Part("table", 0.02), "votes": Part("table", 0.3), "neighbours": Part()}
    reads, needs = "network", ("words",)
    fitting_cost, is_selectable = 2, False
    evidence, family = "links", None

    def is_auto(self, study: Context) -> bool:
        return study.has_network

    def fit(
        self, part: str, features: FeatureSet, training: IntArray, config: PreprocessingConfig
    ) -> Transform | None:
        if part == "neighbours":
            averaged, own = (features.terms[each].take(training) for each in (part, "words"))
            return learn_neighbour_weights(averaged, own)
        # Votes take labels, so each target adds its own.
        return None if part == "votes" else super().fit(part, features, training, config)

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        yield Member("neighbours' words", ["neighbours"])
        yield Member("neighbours' labels", ["links", "votes"])
        yield Member("wvrn", [], "wvrn")

    def describe(self, features: Features) -> str:
        return "the features and training labels of linked documents"


@dataclass(frozen=True)
class Neighbourhood:
    """A graph, with all that its nodes lend to their neighbours. A saved model carries it."""

    graph: Graph
    lent: FeatureSet
    # The nodes' addresses, if the links were read from the pages.
    urls: dict[str, str] = field(default_factory=dict)


def lent_features(features: FeatureSet) -> FeatureSet:
    """Single words, and the declared and sheet features that are numbers."""
    values = {
        block: {
            name: column
            for name, column in features.values.get(block, {}).items()
            if _is_number(column)
        }
        for block in ("declared", "columns")
    }
    return FeatureSet(features.ids, values, {"words": features.terms["words"].single_words()})


def neighbour_features(around: Neighbourhood, nodes: IntArray, relation: Relation) -> Parts:
    """The block's features, apart from the votes, for some of the graph's nodes."""
    graph = around.graph
    values = {"in_degree": graph.in_degree, "out_degree": np.diff(graph.links.indptr)}
    for columns in around.lent.values.values():
        for name, column in columns.items():
            own = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
            sums, weights = graph.gather(
                relation, np.column_stack([np.nan_to_num(own), ~np.isnan(own)])
            ).T
            values[f"mean {name}"] = divide(sums, weights, np.nan)
    links = {
        name: pa.array(each[nodes], mask=np.isnan(each[nodes])) for name, each in values.items()
    }
    words = around.lent.terms["words"]
    averaged = TermCounts(words.vocabulary, _averaged(words.counts, graph, relation), words.lengths)
    return {"links": links, "neighbours": averaged.take(nodes)}


def _is_number(column: Column) -> bool:
    return bool(pa.types.is_primitive(column.type) and not pa.types.is_date(column.type))


def _averaged(counts: Sparse, graph: Graph, relation: Relation) -> Sparse:
    """Each document's words, mixed with those of the documents within two steps of it.

    For direct links this is the smoothing of a simplified graph convolution.
    """
    own = unit_rows(with_values(counts, 1 + np.log(counts.data)))
    if relation == "cocitation":
        citing = _product(_means(graph.cites), own)
        return _strongest(_product(_means(graph.cites.T.tocsr()), citing) + own / 2)
    linked = with_values(graph.undirected, np.ones(graph.undirected.nnz))
    scale = sparse.diags_array((1 + np.diff(linked.indptr)) ** -0.5)
    step = (scale @ (linked + sparse.eye_array(len(graph))) @ scale).tocsr()
    return _product(step, _product(step, own))


def _means(links: Sparse) -> Sparse:
    counts = np.diff(links.indptr)
    return with_values(links, np.repeat(divide(1, counts), counts))


def _product(step: Sparse, terms: Sparse) -> Sparse:
    work = np.cumsum(with_values(step, np.ones(step.nnz)) @ np.diff(terms.indptr))
    cuts = np.flatnonzero(np.diff(work // _VALUES_AT_ONCE)) + 1
    batches = np.split(np.arange(step.shape[0]), cuts)
    return sparse.vstack(
        [_strongest(step[rows] @ terms) for rows in track(batches, "batch")], format="csr"
    )


def _strongest(terms: Sparse) -> Sparse:
    terms = terms.astype(np.float32)
    floors = np.zeros(terms.shape[0], dtype=np.float32)
    for row in np.flatnonzero(np.diff(terms.indptr) > MOST_TERMS):
        own = terms.data[terms.indptr[row] : terms.indptr[row + 1]]
        floors[row] = np.partition(own, -MOST_TERMS - 1)[-MOST_TERMS - 1]
    terms.data[terms.data <= floors[row_of_each_value(terms)]] = 0
    terms.eliminate_zeros()
    terms.sort_indices()
    return terms
