"""The top of a stack: it turns the members' scores into one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import sparse

from corpusmill.arrays import FloatArray
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.fitting import Coding, Fitted
from corpusmill.models.stacking.blending import Blend, LabelBlend
from corpusmill.models.transforms import Transform, forward
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.targets.calibration import softmax
from corpusmill.targets.target_type import Form


def side_by_side(scores: Sequence[FloatArray], transform: Transform, form: Form) -> FloatArray:
    """Of shape (documents, members, classes). Of rival classes only the differences count."""
    stacked = np.stack(scores, axis=1)
    if form == "classes":
        return stacked - stacked.mean(axis=2, keepdims=True)
    return forward(stacked, transform)


def tree_matrix(scores: FloatArray, values: Matrix) -> Matrix:
    """The members' scores beside the declared, sheet and statistics features."""
    flat = sparse.csr_array(scores.reshape(len(scores), scores.shape[1] * scores.shape[2]))
    both = sparse.hstack([flat, values.values], format="csr")
    return Matrix(both, {"declared": both.shape[1]})


@dataclass(frozen=True)
class Combiner:
    coding: Coding
    blend: Annotated[Blend | LabelBlend, Field(discriminator="kind")]
    # Trees over the scores and the values that `scaling` gives, and their part in the result.
    trees: list[Fitted]
    scaling: Scaling
    tree_share: float

    @property
    def form(self) -> Form:
        if isinstance(self.blend, LabelBlend):
            return "labels"
        return "number" if self.coding.width == 1 else "classes"

    def scores(self, members: Sequence[FloatArray], features: FeatureSet) -> FloatArray:
        scores = side_by_side(members, self.coding.transform, self.form)
        by_trees = self.by_trees(scores, self.scaling.apply(features))
        return self.mix(self.blend.apply(scores), by_trees, self.tree_share)

    def by_trees(self, scores: FloatArray, values: Matrix) -> list[FloatArray]:
        matrix = tree_matrix(scores, values) if self.trees else values
        return [each.scores(matrix) for each in self.trees]

    def mix(self, blended: FloatArray, by_trees: Sequence[FloatArray], share: float) -> FloatArray:
        """The weighted mean of numbers, or of probabilities, then given as its logarithm."""
        mixed = softmax(blended) if self.form == "classes" else blended
        if share:
            mixed = (1 - share) * mixed + share * np.mean(by_trees, axis=0)
        if self.form == "classes":
            mixed = np.log(np.maximum(mixed, 1e-6 if share else 1e-300))
        return self.coding.decode(mixed)
