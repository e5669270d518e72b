"""Keeps the features that tell most about a target."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray, IntArray, descending
from corpusmill.config.sections import Selecting
from corpusmill.config.yaml_files import Origin
from corpusmill.preprocessing import association
from corpusmill.preprocessing.lasso import entry_order
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.progress import track
from corpusmill.targets.target import Target

_SIZES_TO_TRY = [100, 1000, 10_000]


@dataclass(frozen=True)
class Selection:
    """The best columns of a scaled matrix, best first, and the widths of that matrix's blocks."""

    order: IntArray | None = None
    widths: dict[str, int] = field(default_factory=dict)

    def kept(self, k: int | None) -> dict[str, IntArray]:
        """The best k, by block. Empty if there is no selection."""
        kept, start = {}, 0
        for block, width in self.widths.items():
            assert self.order is not None
            best = np.sort(self.order[:k]) - start
            kept[block] = best[(best >= 0) & (best < width)]
            start += width
        return kept


def settle_selection(settings: Selecting, target: Target, origin: Origin) -> Selecting:
    """Spell out `auto` for one target, and refuse a method that does not fit it."""
    method = settings.method
    if method == "auto":
        method = target.type.selection if settings.k else "none"
    if fault := target.type.selection_fault(method):
        raise origin.mistake(("selection", "method"), fault)
    sizes = [] if method == "none" else sorted(set(settings.k)) or _SIZES_TO_TRY
    return Selecting(method=method, k=sizes)


def select(matrix: Matrix, truth: FloatArray, target: Target, settings: Selecting) -> Selection:
    most = max(settings.k)
    if settings.method == "lasso":
        scores = np.max(
            [
                entry_order(matrix.values, side, most)
                for side in track(target.type.indicators(truth).T, "class")
            ],
            axis=0,
        )
        most = min(most, max(1, int(np.count_nonzero(scores))))
    else:
        scores = np.abs(_SCORES[settings.method](matrix, truth, target))
    # Rounded, so that features with equal tables tie exactly and keep their sorted order.
    return Selection(descending(scores, 10)[:most], matrix.widths)


def score_table(matrix: Matrix, truth: FloatArray, target: Target) -> pa.Table:
    names = ("chi2", "mutual_information", "correlation")
    scores = {name: _SCORES[name](matrix, truth, target) for name in names}
    return pa.table(scores | {"documents": association.document_frequency(matrix).astype(int)})


def _classes(truth: FloatArray, target: Target) -> list[IntArray]:
    return target.type.partitions(truth)


def _correlation(matrix: Matrix, truth: FloatArray, target: Target) -> FloatArray:
    if target.type.level == "ordinal":
        return association.spearman(matrix.values, truth)
    return association.pearson(matrix.values, target.type.indicators(truth)).max(axis=0)


_SCORES: dict[str, Callable[[Matrix, FloatArray, Target], FloatArray]] = {
    "frequency": lambda matrix, *_: association.document_frequency(matrix),
    "chi2": lambda matrix, *labels: association.chi_square(matrix, *_classes(*labels)),
    "mutual_information": lambda matrix, *labels: association.mutual_information(
        matrix, *_classes(*labels)
    ),
    "correlation": _correlation,
}
