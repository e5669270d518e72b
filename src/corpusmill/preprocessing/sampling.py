"""Takes a sample of the labelled documents, of a fold's training rows, or of a network."""

from collections.abc import Sequence

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.config.sections import Sampling
from corpusmill.corpus.matching import Matcher
from corpusmill.errors import UserError
from corpusmill.features.fingerprints import stable_hash
from corpusmill.features.graph import Graph
from corpusmill.preprocessing.strata import spread, strata_of
from corpusmill.targets.labels import Labels


def _drawn(ids: Sequence[str], count: int, seed: int) -> list[int]:
    return sorted(range(len(ids)), key=lambda row: stable_hash(f"{seed}:sample:{ids[row]}"))[:count]


def _count(size: float, available: int) -> int:
    return round(size * available) if size < 1 else int(size)


def sample_labels(labels: Labels, settings: Sampling, seed: int) -> Labels:
    """The documents that are not drawn count as unlabelled."""
    if settings.method not in ("random", "stratified"):
        return labels
    assert settings.size
    ids, count = labels.ids, _count(settings.size, len(labels.ids))
    if count > len(ids):
        raise UserError(
            f"sample.size is {count:,}, but only {len(ids):,} documents are labelled.\n"
            "Lower it, or remove the sample section."
        )
    if settings.method == "random":
        return labels.only({ids[row] for row in _drawn(ids, count, seed)})
    # A fixed test part is a stratum of its own, so that its labels play no part in the draw.
    is_test = labels.is_test or {}
    training = [id for id in ids if not is_test.get(id)]
    strata = dict(zip(training, strata_of(labels, training), strict=True))
    singles = [[row] for row in range(len(ids))]
    order = spread(singles, ids, [strata.get(id, (-2,)) for id in ids], f"{seed}:sample")
    return labels.only({ids[row] for [row] in order[:count]})


def balanced_rows(
    rows: IntArray, ids: Sequence[str], truth: FloatArray, size: float | None, seed: int
) -> IntArray:
    """As many rows of each class as the rarest has, or else a share each of `size`."""
    members = [rows[truth[rows] == place] for place in np.unique(truth[rows])]
    each = max(1, _count(size, len(rows)) // len(members)) if size else min(map(len, members))
    return np.sort(
        np.concatenate([own[_drawn([ids[row] for row in own], each, seed)] for own in members])
    )


def sample_network(graph: Graph, settings: Sampling, seed: int) -> IntArray:
    """The seeds with all the nodes that they reach, whichever way the links point."""
    seeds = _seeds(graph.ids.to_pylist(), settings.seeds or 1, seed)
    if settings.method == "components":
        components = graph.components("direct")
        return np.flatnonzero(np.isin(components, components[seeds]))
    reached = np.zeros(len(graph), dtype=bool)
    reached[seeds] = True
    for _ in range(1 if settings.method == "neighbours" else min(settings.hops, len(graph))):
        further = reached | (graph.undirected @ reached > 0)
        if (further == reached).all():
            break
        reached = further
    return np.flatnonzero(reached)


def _seeds(ids: list[str], given: int | list[str], seed: int) -> list[int]:
    if isinstance(given, int):
        return _drawn(ids, given, seed)
    matcher, nodes = Matcher(ids, are_files=True), {id: node for node, id in enumerate(ids)}
    found = {name: matcher.candidates(name) for name in given}
    for name, candidates in found.items():
        if len(candidates) != 1:
            raise UserError(
                f'sample.seeds names "{name}", which is not one readable document.\n'
                f"Use the documents' ids, such as {ids[0]}."
            )
    return [nodes[id] for [id] in found.values()]
