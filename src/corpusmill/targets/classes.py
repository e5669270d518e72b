"""What the kinds of target that have classes share."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, FloatArray, highest_first
from corpusmill.corpus.cells import Cells
from corpusmill.errors import UserError, listed, nearest
from corpusmill.targets.target_type import Level, TargetType

MOST_CLASSES = 200
MOST_DIRECTIONS = 24
# The ways that each class is spelled, the commonest first, by its folded spelling.
Spellings = dict[str, list[str]]


class ClassesTarget(TargetType):
    """Its certainty is a probability for each class."""

    level: ClassVar[Level] = "nominal"
    has_classes, selection = True, "chi2"

    def coordinates(self, truth: FloatArray) -> FloatArray:
        return self.outcomes(truth)

    def directions(self, truth: FloatArray) -> dict[str, tuple[FloatArray, int]]:
        members = self.outcomes(truth)
        largest = np.sort(highest_first(members.sum(axis=0), MOST_DIRECTIONS))
        return {self.classes[each]: (members[:, each], 1) for each in largest}

    def expected(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return certainty

    @property
    def titles(self) -> list[str]:
        return [f"{self.name}_predicted", *self._probability_titles]

    def probability_columns(self, certainty: FloatArray) -> dict[str, Column]:
        columns = (pa.array(each, from_pandas=True) for each in certainty.T.copy())
        return dict(zip(self._probability_titles, columns, strict=True))

    def read_probabilities(self, predictions: pa.Table) -> FloatArray:
        return np.column_stack(
            [predictions[title].to_numpy() for title in self._probability_titles]
        )

    @property
    def _probability_titles(self) -> list[str]:
        return [f"{self.name}_p_{each}" for each in self.classes]


def found_classes(target: str, spelled: Spellings) -> list[str]:
    names = [ways[0] for ways in spelled.values()]
    if len(names) > MOST_CLASSES:
        raise UserError(
            f"The target {target} has {len(names):,} different values ({listed(names)}), and the "
            f"limit is {MOST_CLASSES} classes.\nIf it is a quantity, set targets.{target}.kind to "
            "number. Otherwise merge the rare classes."
        )
    return names


def merged_spellings(
    classes: list[str], spelled: Spellings, positions: Mapping[str, float]
) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for folded in (folded for folded in spelled if folded in positions):
        chosen = classes[int(positions[folded])]
        if others := [way for way in spelled[folded] if way != chosen]:
            merged.setdefault(chosen, []).extend(others)
    return merged


def unknown_class(cells: Cells, cell: str, name: str, classes: Iterable[str]) -> UserError:
    """`name` is the cell, or the part of it that is no class."""
    meant = nearest(name, classes)
    wrong = "the cell" if name == cell else f'"{name}" in every sheet'
    return cells.mistake(
        cell,
        f"but the config allows {listed(classes, 20)}.\n"
        + (f'Correct "{name}" to "{meant}"' if meant else f"Correct {wrong}")
        + f", or add the value to targets.{cells.name}.classes.",
    )
