"""Joins all documents in one graph, and places documents in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.arrays import Sparse
from corpusmill.config.sections import Sampling
from corpusmill.corpus.edges import EdgeCounts, read_edges
from corpusmill.corpus.links import resolve_links
from corpusmill.errors import UserError, counted
from corpusmill.features.aggregation import join_fingerprints
from corpusmill.features.blocks.neighbours import Neighbourhood, lent_features, neighbour_features
from corpusmill.features.extraction import Extracted
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.fingerprints import Fingerprints
from corpusmill.features.graph import Graph, Placement, Relation
from corpusmill.features.shard_text import ShardText
from corpusmill.preprocessing.sampling import sample_network
from corpusmill.targets.labels import FEWEST_LABELS


@dataclass(frozen=True)
class Linking:
    # A table's path, or None to read the links in the pages.
    edges: str | None
    urls: dict[str, str]
    decimal: str | None
    sampling: Sampling
    seed: int


@dataclass(frozen=True)
class Network:
    around: Neighbourhood
    counts: EdgeCounts
    # The documents that a network sample took; None without one.
    sampled: list[str] | None


def link_documents(shards: Sequence[ShardText], settings: Linking) -> Network:
    ids = sorted(id for shard in shards for id in shard.ids.to_pylist())
    graph, counts = _graph(shards, ids, settings)
    sampled = None
    if settings.sampling.is_network:
        inside = sample_network(graph, settings.sampling, settings.seed)
        graph, sampled = graph.among(inside), [ids[node] for node in inside]
    return Network(Neighbourhood(graph, FeatureSet(ids), settings.urls), counts, sampled)


def placed(features: FeatureSet, graph: Graph) -> FeatureSet:
    nodes = graph.nodes_of(pa.array(features.ids, pa.string()))
    return replace(features, placement=Placement(graph, nodes))


def labelled_documents(
    shards: Sequence[ShardText], network: Network | None
) -> tuple[FeatureSet, Fingerprints]:
    """The documents that models learn from, as yet without features, and their fingerprints."""
    ids, prints = join_fingerprints(shards)
    if network is None:
        return FeatureSet(ids), prints
    inside = set(ids if network.sampled is None else network.sampled)
    kept = np.flatnonzero([id in inside for id in ids])
    if len(kept) < FEWEST_LABELS:
        raise UserError(
            f"The network holds only {counted(len(kept), 'labelled document')}.\n"
            "Give sample.seeds more seeds, or raise sample.hops."
        )
    return placed(FeatureSet(ids), network.around.graph).take(kept), prints.take(kept)


def join_network(
    shards: Sequence[Extracted],
    around: Neighbourhood,
    edges: Path | None,
    urls: Mapping[str, str],
    averaging: Relation | None,
) -> tuple[FeatureSet, EdgeCounts]:
    """Place new documents in a saved model's network. A known id takes that node's place."""
    features = merge_features([shard.features for shard in shards], {})
    texts, new = [shard.text for shard in shards], set(features.ids)
    others = np.flatnonzero([id not in new for id in around.lent.ids])
    own = lent_features(features) if averaging else features.only([])
    lent = merge_features([around.lent.take(others), own], {})
    links, counts = (
        read_edges(edges, lent.ids)
        if edges
        else _page_links(texts, lent.ids, {**around.urls, **urls})
    )
    graph = Graph(pa.array(lent.ids, pa.string()), links)
    places, old = graph.nodes_of(around.graph.ids), around.graph.links.tocoo()
    known = sparse.coo_array((old.data, (places[old.row], places[old.col])), shape=links.shape)
    graph = Graph(graph.ids, links.maximum(known.tocsr()))
    features = placed(features, graph)
    if averaging and features.placement:
        more = neighbour_features(Neighbourhood(graph, lent), features.placement.nodes, averaging)
        features = features.with_parts({**features.parts, **more})
    return features, counts


def _graph(
    shards: Sequence[ShardText], ids: list[str], settings: Linking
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
    shards: Sequence[ShardText], ids: list[str], urls: Mapping[str, str]
) -> tuple[Sparse, EdgeCounts]:
    pages = {
        id: own
        for shard in shards
        for id, own in zip(shard.ids.to_pylist(), shard.links, strict=True)
    }
    return resolve_links(ids, [pages.get(id, []) for id in ids], urls)


def edge_table(graph: Graph) -> pa.Table:
    links = graph.links.tocoo()
    ends = {"source": graph.ids.take(links.row), "target": graph.ids.take(links.col)}
    return pa.table(ends | {"weight": links.data})
