"""Targets of kind `ordinal`: classes on a scale, which can be learned as one number too."""

from collections.abc import Sequence
from statistics import median_high, median_low

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.corpus.cells import is_missing, is_number
from corpusmill.corpus.numerals import first_number, read_number
from corpusmill.errors import UserError, listed
from corpusmill.targets.classes import Spellings
from corpusmill.targets.decisions import Decision, learn_cuts
from corpusmill.targets.nominal import NominalTarget
from corpusmill.targets.target_type import Form, TargetType

_BY_ORDER = ("quadratic_kappa", "mae", "rmse", "spearman_r")


class OrdinalTarget(NominalTarget):
    metrics = (*_BY_ORDER, "accuracy", "macro_f1", "weighted_f1", "mcc")
    association = "spearman_r"
    forms = ("classes", "number")
    level = "ordinal"

    # With an order, features go with higher or lower, as they do for a number.
    selection_fault = TargetType.selection_fault
    indicators = TargetType.indicators
    directions = TargetType.directions

    @staticmethod
    def _is_blank(cell: str) -> bool:
        return is_missing(cell)

    @staticmethod
    def _ordered(name: str, found: list[str]) -> list[str]:
        if not all(map(is_number, found)):
            raise UserError(
                f"The target {name} is ordinal, but its values ({listed(found, 8)}) are not all "
                f"numbers, so their order is unknown.\n"
                f"List them from lowest to highest in targets.{name}.classes."
            )
        by_value = {first_number(each) or 0.0: each for each in reversed(found)}
        return [by_value[value] for value in sorted(by_value)]

    @staticmethod
    def _positions(classes: list[str], spelled: Spellings) -> dict[str, float]:
        positions = NominalTarget._positions(classes, spelled)
        return _same_numbers(spelled, positions) | positions

    def verdict(self, labels: Sequence[float]) -> float | None:
        return low if (low := median_low(labels)) == median_high(labels) else None

    def coordinates(self, truth: FloatArray) -> FloatArray:
        """Mid-ranks among these labels."""
        _, places, counts = np.unique(truth, return_inverse=True, return_counts=True)
        return (counts.cumsum() - counts / 2)[places, None]

    @property
    def stack_form(self) -> Form:
        """A scale is stacked as a number, unless its metric ignores the order."""
        return "number" if self.metric in _BY_ORDER else "classes"

    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        if scores.shape[1] > 1:
            return super().learn_decision(scores, truth, may_shift)
        return learn_cuts(scores[:, 0], truth, len(self.classes))


def _same_numbers(spelled: dict[str, list[str]], positions: dict[str, float]) -> dict[str, float]:
    """On a scale, 3.0 is the class 3: pandas writes it so in a column that has blanks."""

    def value(text: str) -> float | None:
        return read_number(text.replace(",", "."), "point")

    by_value = {value(name): place for name, place in positions.items() if value(name) is not None}
    return {name: by_value[value(name)] for name in spelled if value(name) in by_value}
