"""The links between documents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from corpusmill.arrays import Column, FloatArray, IntArray, Sparse, with_values

Relation = Literal["direct", "cocitation"]


@dataclass(frozen=True)
class Graph:
    ids: Column
    # The weight of the link from each row's document to each column's. None is from one to itself.
    links: Sparse

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def undirected(self) -> Sparse:
        return (self.links + self.links.T).tocsr()

    @cached_property
    def cites(self) -> Sparse:
        return with_values(self.links, np.ones(self.links.nnz))

    @cached_property
    def in_degree(self) -> IntArray:
        return np.bincount(self.links.indices, minlength=len(self))

    def nodes_of(self, ids: Column) -> IntArray:
        return pc.index_in(ids, self.ids).to_numpy()

    def gather(self, relation: Relation, values: FloatArray) -> FloatArray:
        """For each node, the weighted sum of its neighbours' rows. Its own row takes no part."""
        if relation == "direct":
            return self.undirected @ values
        # Two products, since the matrix of co-citations is quadratic in a page's links.
        return self.cites.T @ (self.cites @ values) - self.in_degree[:, None] * values

    def components(self, relation: Relation) -> IntArray:
        from scipy.sparse.csgraph import connected_components  # slow to load

        if relation == "direct":
            return connected_components(self.links, directed=False)[1]
        # Each page stands twice, as cited and as citing, so a path joins only pages cited together.
        nothing = sparse.csr_array(self.links.shape)
        twice = sparse.block_array([[nothing, nothing], [self.links, nothing]], format="csr")
        return connected_components(twice, directed=False)[1][: len(self)]

    def among(self, kept: IntArray) -> "Graph":
        """The same nodes, with only the links that join two of the kept."""
        mask = sparse.diags_array(np.isin(np.arange(len(self)), kept).astype(float))
        links = (mask @ self.links @ mask).tocsr()
        links.eliminate_zeros()
        links.sort_indices()
        return Graph(self.ids, links)


@dataclass(frozen=True)
class Placement:
    """Where the rows of a feature set or matrix lie in a graph."""

    graph: Graph
    nodes: IntArray

    def take(self, rows: IntArray) -> "Placement":
        return Placement(self.graph, self.nodes[rows])
