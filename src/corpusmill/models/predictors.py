"""Fitted models. Each gives a row of scores per document: one per class, or one number."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from corpusmill.arrays import (
    Column,
    FloatArray,
    HalfArray,
    IntArray,
    SingleArray,
    Sparse,
    unit_rows,
    unit_vectors,
)
from corpusmill.encoders.encoder import Encoder
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.features.graph import Relation
from corpusmill.models.propagation import propagate
from corpusmill.preprocessing.association import presence
from corpusmill.preprocessing.matrix import Matrix

_CELLS_AT_ONCE = 8_000_000


def _batches(matrix: Matrix, cells_per_row: int) -> Iterator[Matrix]:
    rows = np.arange(len(matrix))
    for batch in np.array_split(rows, len(rows) * cells_per_row // _CELLS_AT_ONCE + 1):
        yield matrix.take(batch)


@dataclass(frozen=True)
class Constant:
    values: FloatArray
    kind: Literal["constant"] = "constant"

    def scores(self, matrix: Matrix) -> FloatArray:
        return np.tile(self.values, (len(matrix), 1))


@dataclass(frozen=True)
class Linear:
    # A row for each feature, and a column for each score.
    weights: FloatArray
    intercepts: FloatArray
    # Whether a term counts as 1 wherever it occurs.
    of_presence: bool = False
    kind: Literal["linear"] = "linear"

    def values(self, matrix: Matrix) -> Sparse:
        return presence(matrix) if self.of_presence else matrix.values

    def scores(self, matrix: Matrix) -> FloatArray:
        return self.values(matrix) @ self.weights + self.intercepts


@dataclass(frozen=True)
class Trees:
    """The sum of trees whose nodes lie end to end. A leaf's children are itself."""

    roots: IntArray
    features: IntArray
    thresholds: FloatArray
    # For each node, the child for values up to the threshold, and the child for those above.
    children: IntArray
    values: FloatArray
    sizes: IntArray
    kind: Literal["trees"] = "trees"

    def __post_init__(self) -> None:
        """A child lies after its parent, so that every walk down a tree ends."""
        nodes = np.arange(len(self.children))
        if (self.children < nodes[:, None]).any() or (self.children >= len(nodes)).any():
            raise ValueError("a tree's branch leads backwards, or out of the tree")

    def scores(self, matrix: Matrix) -> FloatArray:
        used, places = np.unique(self.features, return_inverse=True)
        cells_per_row = len(used) + len(self.roots) * self.values.shape[1]
        totals = []
        for batch in _batches(matrix, cells_per_row):
            # scikit-learn's trees learn their thresholds in single precision.
            dense = batch.values[:, used].astype(np.float32).toarray()
            nodes = np.tile(self.roots, len(batch))
            rows = np.repeat(np.arange(len(batch)), len(self.roots))
            moving = np.arange(len(nodes))
            while len(moving):
                at = nodes[moving]
                above = dense[rows[moving], places[at]] > self.thresholds[at]
                nodes[moving] = self.children[at, above.astype(int)]
                moving = moving[nodes[moving] != at]
            totals.append(self.values[nodes.reshape(len(batch), len(self.roots))].sum(axis=1))
        return np.concatenate(totals)


@dataclass(frozen=True)
class Neighbours:
    """The mean answer of the nearest training documents.

    Nearness is the cosine of the terms, less `value_weight` times half the squared distance of
    the other features. With no terms, that is plain Euclidean distance.
    """

    training: Matrix
    answers: FloatArray
    count: int
    value_weight: float
    kind: Literal["neighbours"] = "neighbours"

    def scores(self, matrix: Matrix) -> FloatArray:
        return self.vote(self.nearest(matrix))

    def nearest(self, matrix: Matrix) -> IntArray:
        """Each document's neighbours, the nearest first."""
        known_terms, known_values = _terms_and_values(self.training)
        known_terms, known_values = known_terms.T.tocsr(), known_values.T.toarray()
        found = []
        for batch in _batches(matrix, len(self.training)):
            terms, values = _terms_and_values(batch)
            nearness = (terms @ known_terms).toarray()
            if self.value_weight and len(known_values):
                closeness = values @ known_values - (known_values**2).sum(axis=0) / 2
                nearness += self.value_weight * closeness
            found.append(_highest(nearness.round(12), min(self.count, len(self.training))))
        return np.concatenate(found)

    def vote(self, nearest: IntArray) -> FloatArray:
        answers = self.answers[nearest[:, : self.count]]
        # The nearest neighbour settles a tie between classes.
        return answers.mean(axis=1) + (1e-9 * answers[:, 0] if answers.shape[2] > 1 else 0)


def _highest(values: FloatArray, count: int) -> IntArray:
    """The columns of each row's highest values, in order. The first wins a tie."""
    floors = np.partition(values, -count, axis=1)[:, -count, None]
    rows, columns = np.nonzero(values >= floors)
    order = np.lexsort((-values[rows, columns], rows))
    return columns[order][rows.searchsorted(np.arange(len(values)))[:, None] + np.arange(count)]


def _terms_and_values(matrix: Matrix) -> tuple[Sparse, Sparse]:
    terms, values = (
        matrix.values[:, np.flatnonzero(own)] for own in (~matrix.is_value, matrix.is_value)
    )
    return unit_rows(terms), values


@dataclass(frozen=True)
class Kernel:
    """A weighted sum of a document's likeness to some of the training documents."""

    centre: FloatArray
    # Their `directions`, which single precision holds exactly, and a row of weights for each.
    landmarks: SingleArray
    weights: FloatArray
    intercepts: FloatArray
    sharpness: float
    kind: Literal["kernel"] = "kernel"

    def scores(self, matrix: Matrix) -> FloatArray:
        # Unlike a product by BLAS, this gives a row the same bits whichever rows are beside it.
        by_score = np.ascontiguousarray(self.weights.T)
        parts = [np.einsum("nm,km->nk", each, by_score) for each in self.likenesses(matrix)]
        return np.concatenate(parts) + self.intercepts

    def likenesses(self, matrix: Matrix) -> Iterator[FloatArray]:
        """exp(sharpness × (cosine − 1)), of shape (documents, landmarks), a batch at a time."""
        landmarks = self.landmarks.astype(float)
        for batch in _batches(matrix, len(landmarks)):
            cosines = directions(batch, self.centre) @ landmarks.T
            yield np.exp(self.sharpness * (cosines - 1))


def directions(matrix: Matrix, centre: FloatArray) -> FloatArray:
    """Unit vectors from the centre, rounded so that their products are exact in any order."""
    return np.rint(unit_vectors(matrix.values.toarray() - centre) * 2**16) / 2**16


@dataclass(frozen=True)
class FineTuned:
    """A linear function of the vectors of an encoder whose upper layers have been trained."""

    encoder: EncoderSettings
    layers: dict[str, HalfArray]
    # A row for each dimension, and a column for each score.
    weights: FloatArray
    intercepts: FloatArray
    # Whether each score is a label's log odds, and is given as a probability.
    of_labels: bool
    kind: Literal["fine_tuned"] = "fine_tuned"

    def scores(self, matrix: Matrix) -> FloatArray:
        from scipy.special import expit

        [texts] = (each.to_pylist() for each in matrix.texts.values())
        vectors = self._encoder.encode(texts) if texts else np.empty((0, len(self.weights)))
        scores = np.einsum("nd,dk->nk", vectors, self.weights) + self.intercepts
        return expit(scores) if self.of_labels else scores

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.encoder, self.layers)

    def __getstate__(self) -> dict[str, object]:
        """A loaded encoder cannot be sent to another process."""
        return {name: value for name, value in vars(self).items() if name != "_encoder"}


@dataclass(frozen=True)
class Relational:
    """The mean answer of a document's neighbours in the network, and theirs in turn."""

    ids: Column
    answers: FloatArray
    relation: Relation
    kind: Literal["relational"] = "relational"

    def scores(self, matrix: Matrix) -> FloatArray:
        assert matrix.placement
        graph = matrix.placement.graph
        settled = propagate(graph, self.relation, graph.nodes_of(self.ids), self.answers)
        return settled[matrix.placement.nodes]


@dataclass(frozen=True)
class EachLabel:
    """A predictor for each label, each of which gives one score."""

    predictors: list[Annotated[Constant | Trees, Field(discriminator="kind")]]
    kind: Literal["each_label"] = "each_label"

    def scores(self, matrix: Matrix) -> FloatArray:
        return np.hstack([each.scores(matrix) for each in self.predictors])


Predictor = Annotated[
    Constant | Linear | Trees | Neighbours | Kernel | FineTuned | Relational | EachLabel,
    Field(discriminator="kind"),
]
