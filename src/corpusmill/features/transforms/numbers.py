"""Scales or bins a numeric feature, and fills in its missing values."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.arrays import Column, FloatArray, Sparse
from corpusmill.config.section import Scale
from corpusmill.features.terms import tally


def as_numbers(column: Column) -> FloatArray:
    """A column of numbers, booleans or dates as floats, with NaN where it is missing."""
    whole = column.cast(pa.int32()) if pa.types.is_date(column.type) else column
    return whole.cast(pa.float64()).to_numpy(zero_copy_only=False)


def signed_log(values: FloatArray) -> FloatArray:
    return np.sign(values) * np.log1p(np.abs(values))


@dataclass(frozen=True)
class Scaled:
    """(x - centre) / spread, after log1p if `log` is set."""

    fill: float
    marks_missing: bool
    log: bool
    centre: float
    spread: float
    kind: Literal["scaled"] = "scaled"

    def names(self, feature: str) -> list[str]:
        return [feature, f"{feature}=missing"] if self.marks_missing else [feature]

    def apply(self, column: Column) -> Sparse:
        values = as_numbers(column)
        missing = np.isnan(values)
        filled = np.where(missing, self.fill, values)
        scaled = ((signed_log(filled) if self.log else filled) - self.centre) / self.spread
        return sparse.csr_array(np.column_stack([scaled, missing][: 1 + self.marks_missing]))


@dataclass(frozen=True)
class Binned:
    """One column for each bin. A bin holds its lower edge."""

    edges: list[float]
    marks_missing: bool
    kind: Literal["binned"] = "binned"

    def names(self, feature: str) -> list[str]:
        edges = [f"{edge:.12g}" for edge in self.edges]
        between = [f"{low} to under {high}" for low, high in pairwise(edges)]
        bins = [f"under {edges[0]}", *between, f"{edges[-1]} or more"] if edges else ["any"]
        return [f"{feature}={name}" for name in bins + ["missing"] * self.marks_missing]

    def apply(self, column: Column) -> Sparse:
        values = as_numbers(column)
        bins = np.searchsorted(self.edges, values, side="right")
        bins[np.isnan(values)] = len(self.edges) + 1
        width = len(self.edges) + 1 + self.marks_missing
        rows = np.flatnonzero(bins < width)
        return tally(rows, bins[rows], (len(values), width))


def learn_bins(values: FloatArray, bins: int | list[float]) -> Binned:
    known = values[~np.isnan(values)]
    if isinstance(bins, int):
        edges = np.quantile(known, np.arange(1, bins) / bins) if len(known) else known
        # An edge at the smallest value would leave the first bin empty, so it moves up one.
        above = known[known > known.min(initial=np.inf)]
        edges = np.where(edges > known.min(initial=np.inf), edges, above.min(initial=np.inf))
        bins = [edge for edge in np.unique(edges).tolist() if np.isfinite(edge)]
    return Binned(bins, len(known) < len(values))


def learn_scale(values: FloatArray, scale: Scale) -> Scaled:
    known = values[~np.isnan(values)]
    marks_missing = len(known) < len(values)
    known = known if len(known) else np.zeros(1)
    log = scale == "log_max" or (scale == "auto" and is_heavy_tailed(known))
    centre, spread = _centre_and_spread(signed_log(known) if log else known, scale, log)
    return Scaled(float(np.median(known)), marks_missing, log, float(centre), float(spread) or 1.0)


def is_heavy_tailed(values: FloatArray) -> bool:
    """Whether dividing by the maximum would press nine in ten values below a fifth."""
    sizes = np.abs(values[values != 0])
    return len(sizes) > 0 and bool(sizes.max() > 5 * np.quantile(sizes, 0.9, method="lower"))


def _centre_and_spread(values: FloatArray, scale: Scale, log: bool) -> tuple[float, float]:
    if scale == "none":
        return 0, 1
    if scale == "standard":
        return values.mean(), values.std() if np.ptp(values) else 0
    if scale == "robust":
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
        return middle, high - low
    # Years, dates and scores around zero are told apart by their range, not their size.
    far_from_zero = not log and values.min() > values.max() / 2
    if scale == "auto" and (values.min() < 0 or far_from_zero):
        return values.min(), np.ptp(values)
    return 0, np.abs(values).max()
