"""Joins all documents in one graph, and gives each the features of its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.arrays import IntArray, Sparse
from corpusmill.config.sections import Sampling
from corpusmill.corpus.edges import EdgeCounts, read_edges
from corpusmill.corpus.labels import FEWEST_LABELS
from corpusmill.corpus.links import resolve_links
from corpusmill.errors import UserError, counted
from corpusmill.features.aggregation import join_fingerprints
from corpusmill.features.extraction import Extracted
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.graph import Graph, Placement, Relation
from corpusmill.features.neighbours import Neighbourhood, lent_features, with_neighbours
from corpusmill.features.readings import join_readings
from corpusmill.prepare.sampling import sample_network


@dataclass(frozen=True)
class Linking:
    shards: list[str]
    # A table's path, or None to read the links in the pages.
    edges: str | None
    urls: dict[str, str]
    decimal: str | None
    # How the neighbours block averages; None if it is not in use.
    averaging: Relation | None
    sampling: Sampling
    seed: int


@dataclass(frozen=True)
class Network:
    around: Neighbourhood
    counts: EdgeCounts
    # The documents that a network sample took; None without one.
    sampled: list[str] | None


def link_documents(
    shards: Sequence[Extracted], settings: Linking
) -> tuple[Network, Extracted, Extracted]:
    """The network, then its labelled documents and all the others as two new shards."""
    features = merge_features([shard.features for shard in shards], {})
    graph, counts = _graph(shards, features.ids, settings)
    everything, sampled = np.arange(len(graph)), None
    inside: IntArray = everything
    if settings.sampling.is_network:
        inside = sample_network(graph, settings.sampling, settings.seed)
        graph, sampled = graph.among(inside), [features.ids[node] for node in inside]
    lent = lent_features(features) if settings.averaging else features.only([])
    network = Network(Neighbourhood(graph, lent, settings.urls), counts, sampled)
    features = replace(features, placement=Placement(graph, everything))
    if settings.averaging:
        features = with_neighbours(features, network.around, settings.averaging)

    labelled = [shard for shard in shards if shard.fingerprints]
    none = join_readings([])
    if not labelled:
        return network, Extracted(none, features.take(everything[:0])), Extracted(none, features)
    ids, prints = join_fingerprints(labelled)
    nodes = graph.nodes_of(pa.array(ids, pa.string()))
    kept = np.flatnonzero(np.isin(nodes, inside))
    if len(kept) < FEWEST_LABELS:
        raise UserError(
            f"The network holds only {counted(len(kept), 'labelled document')}.\n"
            "Give sample.seeds more seeds, or raise sample.hops."
        )
    readings = join_readings(shard.readings for shard in labelled)
    known = Extracted(readings, features.take(nodes[kept]), prints.take(kept))
    return network, known, Extracted(none, features.take(np.setdiff1d(everything, nodes[kept])))


def join_network(
    shards: Sequence[Extracted],
    around: Neighbourhood,
    edges: Path | None,
    urls: Mapping[str, str],
    averaging: Relation | None,
) -> tuple[FeatureSet, EdgeCounts]:
    """Place new documents in a saved model's network. A known id takes that node's place."""
    features = merge_features([shard.features for shard in shards], {})
    new = set(features.ids)
    others = np.flatnonzero([id not in new for id in around.lent.ids])
    own = lent_features(features) if averaging else features.only([])
    lent = merge_features([around.lent.take(others), own], {})
    links, counts = (
        read_edges(edges, lent.ids)
        if edges
        else _page_links(shards, lent.ids, {**around.urls, **urls})
    )
    graph = Graph(pa.array(lent.ids, pa.string()), links)
    places, old = graph.nodes_of(around.graph.ids), around.graph.links.tocoo()
    known = sparse.coo_array((old.data, (places[old.row], places[old.col])), shape=links.shape)
    graph = Graph(graph.ids, links.maximum(known.tocsr()))
    nodes = graph.nodes_of(pa.array(features.ids, pa.string()))
    features = replace(features, placement=Placement(graph, nodes))
    if averaging:
        features = with_neighbours(features, Neighbourhood(graph, lent), averaging)
    return features, counts


def _graph(
    shards: Sequence[Extracted], ids: list[str], settings: Linking
) -> tuple[Graph, EdgeCounts]:
    if settings.edges:
        links, counts = read_edges(Path(settings.edges), ids, settings.decimal)
    else:
        links, counts = _page_links(shards, ids, settings.urls)
        if not links.nnz:
            raise UserError(
                f"network.edges is links, but none of the {counts.given:,} links in the pages "
                "leads to another of them.\nIf the links are web addresses, put each page's "
                "address in the sheet, and name that column in features.url_column."
            )
    return Graph(pa.array(ids, pa.string()), links), counts


def _page_links(
    shards: Sequence[Extracted], ids: list[str], urls: Mapping[str, str]
) -> tuple[Sparse, EdgeCounts]:
    pages = {
        id: own for shard in shards for id, own in zip(shard.features.ids, shard.links, strict=True)
    }
    return resolve_links(ids, [pages.get(id, []) for id in ids], urls)


def edge_table(graph: Graph) -> pa.Table:
    links = graph.links.tocoo()
    ends = {"source": graph.ids.take(links.row), "target": graph.ids.take(links.col)}
    return pa.table(ends | {"weight": links.data})
