"""Keeps the features that tell most about a target."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.config.reading import Origin
from corpusmill.config.sections import Selecting
from corpusmill.corpus.targets import Target
from corpusmill.prepare import association
from corpusmill.prepare.matrix import Matrix
from corpusmill.prepare.strata import quantile_bins

_SIZES_TO_TRY = [100, 1000, 10_000]


@dataclass(frozen=True)
class Selection:
    """The columns of a scaled matrix, best first. None keeps them all."""

    order: IntArray | None = None

    def columns(self, k: int | None) -> IntArray | None:
        return None if self.order is None else np.sort(self.order[:k])


def settle_selection(settings: Selecting, target: Target, origin: Origin) -> Selecting:
    """Spell out `auto` for one target, and refuse a method that does not fit it."""
    method = settings.method
    if method == "auto":
        method = "none" if not settings.k else "chi2" if target.classes else "correlation"
    if method in ("chi2", "mutual_information") and not target.classes:
        raise origin.mistake(
            ("selection", "method"),
            f"is {method}, which needs classes, but {target.name} is a number.\n"
            "Use correlation or lasso, or auto to suit each target.",
        )
    if method == "correlation" and target.kind == "class" and len(target.classes) > 2:
        raise origin.mistake(
            ("selection", "method"),
            f"is correlation, which needs an order, but the classes of {target.name} have none.\n"
            "Use chi2 or mutual_information, or auto to suit each target.",
        )
    sizes = [] if method == "none" else sorted(set(settings.k)) or _SIZES_TO_TRY
    return Selecting(method=method, k=sizes)


def select(matrix: Matrix, truth: FloatArray, target: Target, settings: Selecting) -> Selection:
    scores = np.abs(_SCORES[settings.method](matrix, truth, target))
    # Rounded, so that features with equal tables tie exactly and keep their sorted order.
    return Selection(np.argsort(-scores.round(10), kind="stable")[: max(settings.k)])


def score_table(matrix: Matrix, truth: FloatArray, target: Target) -> pa.Table:
    names = ("chi2", "mutual_information", "correlation")
    scores = {name: _SCORES[name](matrix, truth, target) for name in names}
    return pa.table(scores | {"documents": association.document_frequency(matrix).astype(int)})


def _classes(truth: FloatArray, target: Target) -> IntArray:
    return truth.astype(int) if target.classes else quantile_bins(truth, 4)


def _correlation(matrix: Matrix, truth: FloatArray, target: Target) -> FloatArray:
    if target.kind == "ordinal":
        return association.spearman(matrix.values, truth)
    if len(target.classes) <= 2:
        return association.pearson(matrix.values, truth)
    strongest = np.zeros(matrix.values.shape[1])
    for position in np.unique(truth):
        own = association.pearson(matrix.values, (truth == position).astype(float))
        strongest = np.maximum(strongest, own)
    return strongest


_SCORES: dict[str, Callable[[Matrix, FloatArray, Target], FloatArray]] = {
    "frequency": lambda matrix, *_: association.document_frequency(matrix),
    "chi2": lambda matrix, *labels: association.chi_square(matrix, _classes(*labels)),
    "mutual_information": lambda matrix, *labels: association.mutual_information(
        matrix, _classes(*labels)
    ),
    "correlation": _correlation,
}
