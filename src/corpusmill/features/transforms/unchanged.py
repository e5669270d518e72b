"""The transforms of dense vectors and of texts, which learners take as they are."""

from dataclasses import dataclass
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusmill.arrays import Column, FloatArray, Sparse


@dataclass(frozen=True)
class Dimensions:
    # The names of those that are used, as `dimension_names` gives them.
    used: Column
    kind: Literal["dimensions"] = "dimensions"

    def names(self) -> list[str]:
        return self.used.to_pylist()

    def apply(self, vectors: FloatArray) -> Sparse:
        columns = pc.index_in(self.used, dimension_names(vectors)).to_numpy()
        return sparse.csr_array(vectors[:, columns].astype(float))


def dimension_names(vectors: FloatArray) -> Column:
    return pa.array([f"dimension {number + 1:04}" for number in range(vectors.shape[1])])


@dataclass(frozen=True)
class WholeTexts:
    """Gives no column. A learner finds the texts in `Matrix.texts`."""

    kind: Literal["texts"] = "texts"

    def names(self) -> list[str]:
        return []
