import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from builders import graph_of

from corpusmill.features.graph import Placement
from corpusmill.features.transforms.votes import Voters
from corpusmill.models.propagation import propagate

CHANCE = np.random.default_rng(0)
EDGES = [
    (*edge, CHANCE.uniform(0.5, 3))
    for edge in nx.gnm_random_graph(40, 70, seed=2, directed=True).edges
]
GRAPH = graph_of(44, [*EDGES, (41, 42, 1), (41, 43, 1)])
KNOWN = np.arange(12)


@pytest.mark.parametrize("relation", ["direct", "cocitation"])
@pytest.mark.parametrize("answers", [np.eye(3)[KNOWN % 3], CHANCE.normal(50, 9, size=(12, 1))])
def test_wvrn_equals_the_direct_solution_and_the_unreached_get_the_prior(relation, answers):
    links = GRAPH.links.toarray()
    weights = links + links.T if relation == "direct" else (links > 0).T * 1.0 @ (links > 0)
    np.fill_diagonal(weights, 0)
    reached = set().union(*(nx.node_connected_component(nx.Graph(weights), node) for node in KNOWN))
    free, unreached = sorted(reached - set(KNOWN)), sorted(set(range(44)) - reached)
    laplacian = np.diag(weights.sum(axis=1)) - weights
    expected = np.linalg.solve(
        laplacian[np.ix_(free, free)], weights[np.ix_(free, KNOWN)] @ answers
    )
    found = propagate(GRAPH, relation, KNOWN, answers)
    assert found[free] == pytest.approx(expected, abs=1e-6)
    assert found[unreached] == pytest.approx(np.tile(answers.mean(axis=0), (len(unreached), 1)))
    assert {40, 42} <= set(unreached)


def test_cocitation_through_a_page_of_100_000_links_needs_no_matrix_of_pairs():
    graph = graph_of(100_001, ((0, leaf) for leaf in range(1, 100_001)))
    found = propagate(graph, "cocitation", np.arange(1, 5), np.eye(2)[[0, 0, 0, 1]])
    assert found[-1] == pytest.approx([0.75, 0.25], abs=1e-4)


def test_a_documents_own_label_never_comes_back_to_it():
    def votes(answers):
        voters = Voters(pa.array(map(str, KNOWN)), answers, ["y"], "auto")
        return voters.apply(Placement(GRAPH, np.arange(44))).toarray()

    answers = CHANCE.normal(size=(12, 1))
    for node in KNOWN:
        changed = votes(np.where(KNOWN[:, None] == node, 9.87654, answers))
        assert (changed[node] == votes(answers)[node]).all()
    assert (changed != votes(answers)).any()
