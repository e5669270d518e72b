"""The numbers that a model sees."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from corpusmill.arrays import BoolArray, IntArray, Sparse
from corpusmill.features.feature_set import VALUE_BLOCKS


@dataclass(frozen=True)
class Matrix:
    values: Sparse
    # How many columns each block has, in the columns' order.
    widths: dict[str, int]

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def is_value(self) -> BoolArray:
        """Which columns are declared, sheet or statistics features, and not terms."""
        return self.in_blocks(VALUE_BLOCKS)

    def in_blocks(self, blocks: Collection[str]) -> BoolArray:
        return np.repeat([block in blocks for block in self.widths], list(self.widths.values()))

    def take(self, rows: IntArray) -> "Matrix":
        return Matrix(self.values[rows], self.widths)

    def keep(self, columns: IntArray) -> "Matrix":
        """The given columns, which must be in order."""
        ends = np.searchsorted(columns, [0, *accumulate(self.widths.values())])
        widths = dict(zip(self.widths, np.diff(ends).tolist(), strict=True))
        return Matrix(self.values[:, columns], widths)
