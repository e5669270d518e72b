"""One-hot encodes categories, and lists of them."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, Sparse
from corpusmill.corpus.cells import spellings
from corpusmill.features.terms import tally
from corpusmill.io.sheets import fold

MOST_LEVELS = 1000
_MISSING = "missing"


def is_categorical(column: Column) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_list(column.type)


@dataclass(frozen=True)
class OneHot:
    """A column for each level seen in training. Letter case is ignored; a new level is all 0."""

    levels: list[str]
    kind: Literal["one_hot"] = "one_hot"

    def names(self, feature: str) -> list[str]:
        return [f"{feature}={level}" for level in self.levels]

    def apply(self, column: Column) -> Sparse:
        places = {fold(level): place for place, level in enumerate(self.levels)}
        cells = _levels_of(column)
        found = {level: places.get(fold(level)) for level in set().union(*cells)}
        pairs = {(row, found[level]) for row, levels in enumerate(cells) for level in levels}
        rows, columns = (
            np.array([pair for pair in pairs if pair[1] is not None], int).reshape(-1, 2).T
        )
        return tally(rows, columns, (len(column), len(self.levels)))


def learn_levels(column: Column) -> OneHot:
    seen = [level for levels in _levels_of(column) for level in levels]
    spelled, counts = spellings(seen), Counter(map(fold, seen))
    commonest = sorted(counts, key=lambda level: (-counts[level], level))[:MOST_LEVELS]
    return OneHot([spelled[level][0] for level in sorted(commonest)])


def _levels_of(column: Column) -> list[list[str]]:
    cells = column.to_pylist()
    return [cell if isinstance(cell, list) else [str(cell or _MISSING)] for cell in cells]
