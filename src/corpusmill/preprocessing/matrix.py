"""The numbers that a model sees."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from corpusmill.arrays import BoolArray, Column, IntArray, Sparse
from corpusmill.features.graph import Placement
from corpusmill.features.registry import (
    TABLE_PARTS,
)


@dataclass(frozen=True)
class Matrix:
    values: Sparse
    # How many columns each block has, in the columns' order.
    widths: dict[str, int]
    placement: Placement | None = None
    # Each document's text, by part, for a learner that takes texts.
    texts: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def is_value(self) -> BoolArray:
        """Which columns are declared, sheet or statistics features, and not terms."""
        return self.in_blocks(TABLE_PARTS)

    def in_blocks(self, blocks: Collection[str]) -> BoolArray:
        inside = np.array([block in blocks for block in self.widths], dtype=bool)
        return inside.repeat(np.array(list(self.widths.values()), dtype=int))

    def holding(self, values: Sparse) -> "Matrix":
        return replace(self, values=values)

    def take(self, rows: IntArray) -> "Matrix":
        placement = self.placement and self.placement.take(rows)
        texts = {part: each.take(rows) for part, each in self.texts.items()}
        return Matrix(self.values[rows], self.widths, placement, texts)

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
        return replace(self, values=self.values[:, self.positions(kept)], widths=widths)
