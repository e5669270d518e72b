"""Targets of kind `class`: one of several classes, which have no order."""

from collections import Counter
from collections.abc import Sequence
from statistics import multimode
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.corpus.cells import EMPTY_LIST, Cells, natural_order, spellings
from corpusmill.io.sheets import fold
from corpusmill.targets.calibration import Calibration, Recalibration, learn_probabilities
from corpusmill.targets.classes import (
    ClassesTarget,
    Spellings,
    found_classes,
    merged_spellings,
    unknown_class,
)
from corpusmill.targets.decisions import Decision, HighestScore, learn_shift
from corpusmill.targets.label_lists import find_list
from corpusmill.targets.target_type import Form, Parsed


class NominalTarget(ClassesTarget):
    metrics: ClassVar[tuple[str, ...]] = ("macro_f1", "accuracy", "weighted_f1", "mcc", "roc_auc")
    association = "mcc"
    forms: ClassVar[tuple[Form, ...]] = ("classes",)
    is_exclusive = True
    rules = ("majority", "dawid_skene")

    @classmethod
    def parse(cls, name: str, classes: list[str] | None, columns: Sequence[Cells]) -> Parsed:
        allowed = {fold(each) for each in classes or ()}

        def is_label(cell: str) -> bool:
            return fold(cell) in allowed or not cls._is_blank(cell)

        counts = Counter(cell for cells in columns for cell in cells.values)
        if several := find_list(list(counts), allowed):
            raise next(cells for cells in columns if several in cells.values).mistake(
                several,
                "which names several labels, but the config allows a document only one.\n"
                f"Set targets.{name}.kind to multilabel. If it is the name of one class, list it "
                f"in targets.{name}.classes.",
            )
        spelled = spellings({cell: count for cell, count in counts.items() if is_label(cell)})
        names = classes or cls._ordered(name, found_classes(name, spelled))
        positions = cls._positions(names, spelled)

        def read(cells: Cells) -> list[float | None]:
            found = {cell: positions.get(fold(cell)) for cell in dict.fromkeys(cells.values)}
            for cell, position in found.items():
                if position is None and is_label(cell):
                    raise unknown_class(cells, cell, cell, names)
            return [found[cell] for cell in cells.values]

        return Parsed(names, read, merged_spellings(names, spelled, positions))

    @staticmethod
    def _is_blank(cell: str) -> bool:
        return cell in ("", EMPTY_LIST)

    @staticmethod
    def _ordered(name: str, found: list[str]) -> list[str]:
        return sorted(found, key=natural_order)

    @staticmethod
    def _positions(classes: list[str], spelled: Spellings) -> dict[str, float]:
        return {fold(each): float(position) for position, each in enumerate(classes)}

    def verdict(self, labels: Sequence[float]) -> float | None:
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

    def votes(self, truth: FloatArray) -> tuple[FloatArray, list[str]]:
        return np.eye(len(self.classes))[truth.astype(int)], self.classes

    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        if may_shift:
            return learn_shift(scores, truth, self.metric)
        return HighestScore([0] * scores.shape[1])

    def learn_calibration(self, scores: FloatArray, truth: FloatArray) -> Calibration:
        return learn_probabilities(scores, truth.astype(int), len(self.classes))

    def learn_recalibration(
        self, certainty: FloatArray, truth: FloatArray, weights: FloatArray
    ) -> Recalibration:
        scores = np.log(np.maximum(certainty, 1e-300))
        return learn_probabilities(scores, truth.astype(int), len(self.classes), weights)

    def as_labels(self, values: FloatArray) -> Column:
        return pa.array(self.classes).take(pa.array(values, mask=np.isnan(values)).cast(pa.int64()))

    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        confidence = certainty[np.arange(len(values)), values.astype(int)]
        return {
            f"{self.name}_predicted": self.as_labels(values),
            f"{self.name}_confidence": pa.array(confidence, from_pandas=True),
            **self.probability_columns(certainty),
        }

    def read_columns(self, predictions: pa.Table) -> tuple[FloatArray, FloatArray]:
        places = pc.index_in(predictions[f"{self.name}_predicted"], pa.array(self.classes))
        return places.to_numpy().astype(float), self.read_probabilities(predictions)

    def outcomes(self, truth: FloatArray) -> FloatArray:
        return (truth[:, None] == np.arange(len(self.classes))).astype(float)

    def uncertainty(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return 1 - certainty[np.arange(len(values)), values.astype(int)]

    def label_issue_scores(
        self, values: FloatArray, certainty: FloatArray, truth: FloatArray
    ) -> FloatArray:
        """The lead of the likeliest class over the label."""
        given = certainty[np.arange(len(truth)), truth.astype(int)]
        return np.where(values == truth, 0, certainty.max(axis=1) - given + 1e-9)
