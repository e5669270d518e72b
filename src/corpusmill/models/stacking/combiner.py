"""The top of a stack: it turns the members' scores into one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.fitting import Coding, Fitted
from corpusmill.models.stacking.blending import Blend
from corpusmill.models.transforms import Transform, forward
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.targets.calibration import softmax


def side_by_side(scores: Sequence[FloatArray], transform: Transform) -> FloatArray:
    """Scores of shape (documents, members, classes), centred, since only differences count."""
    stacked = np.stack(scores, axis=1)
    if stacked.shape[2] == 1:
        return forward(stacked, transform)
    return stacked - stacked.mean(axis=2, keepdims=True)


def tree_matrix(scores: FloatArray, values: Matrix) -> Matrix:
    """The members' scores beside the declared, sheet and statistics features."""
    flat = sparse.csr_array(scores.reshape(len(scores), scores.shape[1] * scores.shape[2]))
    both = sparse.hstack([flat, values.values], format="csr")
    return Matrix(both, {"declared": both.shape[1]})


def mix(blended: FloatArray, by_trees: Sequence[FloatArray], tree_share: float) -> FloatArray:
    """The weighted mean of numbers, or of probabilities, which is then given as their logarithm."""
    is_number = blended.shape[1] == 1
    mixed = blended if is_number else softmax(blended)
    if tree_share:
        mixed = (1 - tree_share) * mixed + tree_share * np.mean(by_trees, axis=0)
    return mixed if is_number else np.log(np.maximum(mixed, 1e-6 if tree_share else 1e-300))


@dataclass(frozen=True)
class Combiner:
    coding: Coding
    blend: Blend
    # Trees over the scores and the values that `scaling` gives, and their part in the result.
    trees: list[Fitted]
    scaling: Scaling
    tree_share: float

    def scores(self, members: Sequence[FloatArray], features: FeatureSet) -> FloatArray:
        scores = side_by_side(members, self.coding.transform)
        matrix = tree_matrix(scores, self.scaling.apply(features))
        by_trees = [each.scores(matrix) for each in self.trees]
        return self.coding.decode(mix(self.blend.apply(scores), by_trees, self.tree_share))
