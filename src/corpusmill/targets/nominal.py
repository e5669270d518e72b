"""Targets of kind `class`: one of several classes, which have no order."""

from statistics import multimode
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.corpus.cells import Cells, natural_order, spellings
from corpusmill.corpus.records import Records
from corpusmill.errors import UserError, listed
from corpusmill.io.sheets import fold
from corpusmill.targets.calibration import Calibration, learn_probabilities
from corpusmill.targets.decisions import Decision, HighestScore, learn_shift
from corpusmill.targets.target_type import Form, Level, Parsed, TargetType

MOST_CLASSES = 200
MOST_DIRECTIONS = 24
# The ways that each class is spelled, the commonest first, by its folded spelling.
Spellings = dict[str, list[str]]


class NominalTarget(TargetType):
    metrics: ClassVar[tuple[str, ...]] = ("macro_f1", "accuracy", "weighted_f1", "mcc", "roc_auc")
    association = "mcc"
    forms: ClassVar[tuple[Form, ...]] = ("classes",)
    level: ClassVar[Level] = "nominal"
    has_classes, selection = True, "chi2"

    @classmethod
    def parse(cls, name: str, classes: list[str] | None, records: Records) -> Parsed:
        allowed = {fold(each) for each in classes or ()}

        def is_label(cell: str) -> bool:
            return fold(cell) in allowed or not cls._is_blank(cell)

        columns = records.cells(name)
        spelled = spellings(cell for cells in columns for cell in cells.values if is_label(cell))
        names = classes or cls._ordered(name, _found_classes(name, spelled))
        positions = cls._positions(names, spelled)

        def read(cells: Cells) -> list[float | None]:
            found = {cell: positions.get(fold(cell)) for cell in dict.fromkeys(cells.values)}
            for cell, position in found.items():
                if position is None and is_label(cell):
                    raise cells.mistake(
                        cell,
                        f"but the config allows {listed(names, 20)}.\n"
                        f"Correct the cell, or add the value to targets.{name}.classes.",
                    )
            return [found[cell] for cell in cells.values]

        codings = records.by_coder(name, read)
        merged: dict[str, list[str]] = {}
        for folded, ways in spelled.items():
            chosen = names[int(positions[folded])]
            if others := [way for way in ways if way != chosen]:
                merged.setdefault(chosen, []).extend(others)
        return Parsed(names, codings, merged)

    @staticmethod
    def _is_blank(cell: str) -> bool:
        return not cell

    @staticmethod
    def _ordered(name: str, found: list[str]) -> list[str]:
        return sorted(found, key=natural_order)

    @staticmethod
    def _positions(classes: list[str], spelled: Spellings) -> dict[str, float]:
        return {fold(each): float(position) for position, each in enumerate(classes)}

    def verdict(self, labels: list[float]) -> float | None:
        return winners[0] if len(winners := multimode(labels)) == 1 else None

    def strata(self, truth: FloatArray, bins: int) -> IntArray:
        return np.nan_to_num(truth, nan=-1).astype(int)

    def selection_fault(self, method: str) -> str | None:
        if method != "correlation" or len(self.classes) <= 2:
            return None
        return (
            f"is correlation, which needs an order, but the classes of {self.name} have none.\n"
            "Use chi2 or mutual_information, or auto to suit each target."
        )

    def indicators(self, truth: FloatArray) -> FloatArray:
        if len(self.classes) <= 2:
            return super().indicators(truth)
        return (truth[:, None] == np.unique(truth)).astype(float)

    def directions(self, truth: FloatArray) -> dict[str, tuple[FloatArray, int]]:
        largest = np.argsort(-np.bincount(truth.astype(int)), kind="stable")[:MOST_DIRECTIONS]
        return {self.classes[each]: ((truth == each).astype(float), 1) for each in np.sort(largest)}

    def votes(self, truth: FloatArray) -> tuple[FloatArray, list[str]]:
        return np.eye(len(self.classes))[truth.astype(int)], self.classes

    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        if may_shift:
            return learn_shift(scores, truth, self.metric)
        return HighestScore([0] * scores.shape[1])

    def learn_calibration(self, scores: FloatArray, truth: FloatArray) -> Calibration:
        return learn_probabilities(scores, truth.astype(int), len(self.classes))

    def as_labels(self, values: FloatArray) -> Column:
        return pa.array(self.classes).take(pa.array(values, mask=np.isnan(values)).cast(pa.int64()))

    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        confidence = certainty[np.arange(len(values)), values.astype(int)]
        return {
            f"{self.name}_predicted": self.as_labels(values),
            f"{self.name}_confidence": pa.array(confidence),
            **dict(zip(self._probability_titles, map(pa.array, certainty.T.copy()), strict=True)),
        }

    @property
    def _probability_titles(self) -> list[str]:
        return [f"{self.name}_p_{each}" for each in self.classes]

    def read_columns(self, predictions: pa.Table) -> tuple[FloatArray, FloatArray]:
        places = pc.index_in(predictions[f"{self.name}_predicted"], pa.array(self.classes))
        shares = [predictions[title].to_numpy() for title in self._probability_titles]
        return places.to_numpy().astype(float), np.column_stack(shares)

    def outcomes(self, truth: FloatArray) -> FloatArray:
        return (truth[:, None] == np.arange(len(self.classes))).astype(float)

    def expected(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return certainty

    def uncertainty(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return 1 - certainty[np.arange(len(values)), values.astype(int)]

    def label_issue_scores(
        self, values: FloatArray, certainty: FloatArray, truth: FloatArray
    ) -> FloatArray:
        """The lead of the likeliest class over the label."""
        given = certainty[np.arange(len(truth)), truth.astype(int)]
        return np.where(values == truth, 0, certainty.max(axis=1) - given + 1e-9)


def _found_classes(name: str, spelled: Spellings) -> list[str]:
    names = [ways[0] for ways in spelled.values()]
    if len(names) > MOST_CLASSES:
        raise UserError(
            f"The target {name} has {len(names):,} different values ({listed(names)}), and the "
            f"limit is {MOST_CLASSES} classes.\nIf it is a quantity, set targets.{name}.kind to "
            "number. Otherwise merge the rare classes."
        )
    return names
