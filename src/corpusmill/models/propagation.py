"""Spreads known answers through a graph."""

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.features.graph import Graph, Relation

_TOLERANCE = 1e-9
_MOST_STEPS = 5000


def propagate(graph: Graph, relation: Relation, known: IntArray, answers: FloatArray) -> FloatArray:
    """Each node's weighted mean of its neighbours, once all agree. Known nodes vote as they are.

    A node that reaches no known one gets the mean answer. Conjugate gradients find the point
    that repeated averaging converges to, in far fewer steps.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    prior = answers.mean(axis=0)
    degrees = graph.gather(relation, np.ones((len(graph), 1)))
    components = graph.components(relation)
    is_free = np.isin(components, components[known])
    is_free[known] = False
    # Scaled by the root of its degree, every node weighs the same in the solver.
    scale = divide(is_free[:, None], np.sqrt(degrees))
    fixed = np.zeros((len(graph), answers.shape[1]))
    fixed[known] = answers - prior

    def disagreement(flat: FloatArray) -> FloatArray:
        return flat - (scale * graph.gather(relation, scale * flat.reshape(fixed.shape))).ravel()

    system = LinearOperator((fixed.size, fixed.size), disagreement, dtype=float)
    pull = (scale * graph.gather(relation, fixed)).ravel()
    solution = cg(system, pull, rtol=_TOLERANCE, maxiter=_MOST_STEPS)[0]
    settled = fixed + scale * solution.reshape(fixed.shape)
    return prior + divide(graph.gather(relation, settled), degrees)
