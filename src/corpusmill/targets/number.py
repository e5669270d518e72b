"""Targets of kind `number`."""

from collections.abc import Sequence
from statistics import median

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, FloatArray, IntArray, divide, quantile_bins
from corpusmill.corpus.cells import Cells
from corpusmill.targets.calibration import Calibration, learn_ranges
from corpusmill.targets.decisions import AtLeast, Decision
from corpusmill.targets.target_type import Parsed, TargetType


class NumberTarget(TargetType):
    metrics = ("mae", "rmse", "pearson_r", "spearman_r", "r2")
    association = "spearman_r"
    forms = ("number",)
    level = "interval"
    has_classes, may_transform, selection = False, True, "correlation"
    is_exclusive, rules = False, ("majority",)

    @classmethod
    def parse(cls, name: str, classes: list[str] | None, columns: Sequence[Cells]) -> Parsed:
        return Parsed([], Cells.numbers, {})

    def verdict(self, labels: Sequence[float]) -> float | None:
        return median(labels)

    def coordinates(self, truth: FloatArray) -> FloatArray:
        return (truth - truth.mean())[:, None]

    def strata(self, truth: FloatArray, bins: int) -> IntArray:
        return quantile_bins(truth, bins)

    def selection_fault(self, method: str) -> str | None:
        if method not in ("chi2", "mutual_information"):
            return None
        return (
            f"is {method}, which needs classes, but {self.name} is a number.\n"
            "Use correlation or lasso, or auto to suit each target."
        )

    def votes(self, truth: FloatArray) -> tuple[FloatArray, list[str]]:
        return divide(truth - truth.mean(), truth.std())[:, None], [f"mean {self.name}"]

    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        return AtLeast(0.0 if truth.min() >= 0 else None)

    def learn_calibration(self, scores: FloatArray, truth: FloatArray) -> Calibration:
        return learn_ranges(scores[:, 0], truth)

    def as_labels(self, values: FloatArray) -> Column:
        return pa.array(values, mask=np.isnan(values))

    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        low, high = map(pa.array, certainty.T.copy())
        ends = {f"{self.name}_low": low, f"{self.name}_high": high}
        return {f"{self.name}_predicted": self.as_labels(values)} | ends

    @property
    def titles(self) -> list[str]:
        return [f"{self.name}_{each}" for each in ("predicted", "low", "high")]

    def read_columns(self, predictions: pa.Table) -> tuple[FloatArray, FloatArray]:
        values, *ends = (predictions[title].to_numpy() for title in self.titles)
        return values, np.column_stack(ends)

    def outcomes(self, truth: FloatArray) -> FloatArray:
        return np.nan_to_num(truth)[:, None]

    def expected(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return values[:, None]

    def uncertainty(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        return np.ptp(certainty, axis=1)

    def label_issue_scores(
        self, values: FloatArray, certainty: FloatArray, truth: FloatArray
    ) -> FloatArray:
        """How far the label lies outside the predicted range, in widths of that range."""
        low, high = certainty.T
        return np.maximum(low - truth, truth - high) / np.maximum(high - low, 1e-12)
