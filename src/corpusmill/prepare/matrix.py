"""The numbers that a model sees."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import BoolArray, IntArray, Sparse
from corpusmill.features.blocks import VALUE_BLOCKS
from corpusmill.features.graph import Placement


@dataclass(frozen=True)
class Matrix:
    values: Sparse
    # How many columns each block has, in the columns' order.
    widths: dict[str, int]
    placement: Placement | None = None

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def is_value(self) -> BoolArray:
        """Which columns are declared, sheet or statistics features, and not terms."""
        return self.in_blocks(VALUE_BLOCKS)

    def in_blocks(self, blocks: Collection[str]) -> BoolArray:
        inside = np.array([block in blocks for block in self.widths], dtype=bool)
        return inside.repeat(np.array(list(self.widths.values()), dtype=int))

    def holding(self, values: Sparse) -> "Matrix":
        return replace(self, values=values)

    def take(self, rows: IntArray) -> "Matrix":
        return Matrix(self.values[rows], self.widths, self.placement and self.placement.take(rows))

    def positions(self, kept: Mapping[str, IntArray]) -> IntArray:
        """The columns that are kept of each block; all of a block that is not named."""
        found, start = [np.zeros(0, dtype=int)], 0
        for block, width in self.widths.items():
            found.append(start + kept.get(block, np.arange(width)))
            start += width
        return np.concatenate(found)

    def keep(self, kept: Mapping[str, IntArray]) -> "Matrix":
        if not kept:
            return self
        widths = {
            block: len(kept[block]) if block in kept else width
            for block, width in self.widths.items()
        }
        return Matrix(self.values[:, self.positions(kept)], widths, self.placement)
