"""Targets of kind `multilabel`: any number of several classes, each of which applies or not."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray, IntArray, is_known
from corpusmill.corpus.cells import EMPTY_LIST, Cells, is_missing, natural_order, spellings
from corpusmill.errors import counted
from corpusmill.io.sheets import fold
from corpusmill.targets.calibration import (
    Calibration,
    Recalibration,
    learn_sigmoids,
    relearn_sigmoids,
)
from corpusmill.targets.classes import ClassesTarget, found_classes, merged_spellings, unknown_class
from corpusmill.targets.decisions import Decision, learn_thresholds
from corpusmill.targets.label_lists import (
    NO_LABEL,
    SEPARATOR,
    is_marked_list,
    split_marked,
    split_typed,
)
from corpusmill.targets.target_type import Label, Parsed


class MultilabelTarget(ClassesTarget):
    metrics = ("macro_f1", "micro_f1", "weighted_f1", "accuracy", "mcc")
    association = "mcc"
    forms = ("labels",)
    is_exclusive = False
    rules = ("majority", "any", "dawid_skene")

    @classmethod
    def parse(cls, name: str, classes: list[str] | None, columns: Sequence[Cells]) -> Parsed:
        marked = (cells for cells in columns if any(map(is_marked_list, set(cells.values))))
        found = (
            each for cells in marked for cell in set(cells.values) for each in split_marked(cell)
        )
        whole = set(map(fold, classes or found))
        counts: Counter[str] = Counter()
        for cells in columns:
            for cell, count in Counter(cells.values).items():
                counts.update(dict.fromkeys(_names(cell, cells, whole, classes) or (), count))
        spelled = spellings(counts)
        names = classes or sorted(found_classes(name, spelled), key=natural_order)
        positions = {fold(each): position for position, each in enumerate(names)}

        def label(cell: str, cells: Cells) -> Label | None:
            own = _names(cell, cells, whole, classes)
            for each in (each for each in own or () if fold(each) not in positions):
                raise unknown_class(cells, cell, each, names)
            return None if own is None else tuple(sorted({positions[fold(each)] for each in own}))

        def read(cells: Cells) -> list[Label | None]:
            labels = {cell: label(cell, cells) for cell in dict.fromkeys(cells.values)}
            return [labels[cell] for cell in cells.values]

        return Parsed(names, read, merged_spellings(names, spelled, positions))

    def verdict(self, labels: Sequence[tuple[int, ...]]) -> Label | None:
        votes = Counter(each for label in labels for each in label)
        if any(2 * count == len(labels) for count in votes.values()):
            return None
        return tuple(sorted(each for each, count in votes.items() if 2 * count > len(labels)))

    def classes_fault(self) -> str | None:
        if len(self.classes) > 1:
            return None
        return (
            f"is multilabel, but its sheets use {counted(len(self.classes), 'label')}.\nList all "
            f"in targets.{self.name}.classes. For one label and {NO_LABEL}, use kind: class."
        )

    def as_truth(self, labels: Sequence[Any]) -> FloatArray:
        places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
        distinct = np.zeros((len(places), len(self.classes)))
        for label, row in zip(places, distinct, strict=True):
            row[slice(None) if label is None else list(label)] = np.nan if label is None else 1
        return distinct[[places[label] for label in labels]]

    def strata(self, truth: FloatArray, bins: int) -> IntArray:
        """Each document's rarest label. Those with none come after the last class."""
        marks = self.outcomes(truth)
        rarest = (marks / np.maximum(marks.sum(axis=0), 1)).argmax(axis=1)
        return np.select([~is_known(truth), ~marks.any(axis=1)], [-1, len(self.classes)], rarest)

    def partitions(self, truth: FloatArray) -> list[IntArray]:
        return list(truth.T.astype(int))

    def indicators(self, truth: FloatArray) -> FloatArray:
        return truth

    def votes(self, truth: FloatArray) -> tuple[FloatArray, list[str]]:
        return truth, self.classes

    def learn_decision(self, scores: FloatArray, truth: FloatArray, may_shift: bool) -> Decision:
        return learn_thresholds(scores, truth, by_label=self.metric not in ("micro_f1", "accuracy"))

    def learn_calibration(self, scores: FloatArray, truth: FloatArray) -> Calibration:
        return learn_sigmoids(scores, truth)

    def learn_recalibration(
        self, certainty: FloatArray, truth: FloatArray, weights: FloatArray
    ) -> Recalibration:
        return relearn_sigmoids(certainty, truth, weights)

    def as_labels(self, values: FloatArray) -> Column:
        rows, places = np.nonzero(values == 1)
        starts = np.searchsorted(rows, np.arange(len(values) + 1)).astype(np.int32)
        lists = pa.ListArray.from_arrays(starts, pa.array(self.classes, pa.string()).take(places))
        cells = pc.if_else(np.diff(starts) > 0, pc.binary_join(lists, SEPARATOR), NO_LABEL)
        return pc.if_else(is_known(values), cells, None)

    def columns(self, values: FloatArray, certainty: FloatArray) -> dict[str, Column]:
        """The confidence is that in the least sure of the answers, one for each label."""
        confidence = np.where(values == 1, certainty, 1 - certainty).min(axis=1)
        return {
            f"{self.name}_predicted": self.as_labels(values),
            f"{self.name}_confidence": pa.array(confidence),
            **self.probability_columns(certainty),
        }

    def read_columns(self, predictions: pa.Table) -> tuple[FloatArray, FloatArray]:
        certainty = self.read_probabilities(predictions)
        lists = pc.split_pattern(predictions[f"{self.name}_predicted"].combine_chunks(), SEPARATOR)
        places = pc.index_in(lists.flatten(), pa.array(self.classes)).fill_null(-1).to_numpy()
        values = np.zeros(certainty.shape)
        values[pc.list_parent_indices(lists).to_numpy()[places >= 0], places[places >= 0]] = 1
        return values, certainty

    def outcomes(self, truth: FloatArray) -> FloatArray:
        return np.nan_to_num(truth)

    def uncertainty(self, values: FloatArray, certainty: FloatArray) -> FloatArray:
        """The expected number of mistakes, if each label were given at even odds."""
        return np.minimum(certainty, 1 - certainty).sum(axis=1)

    def label_issue_scores(
        self, values: FloatArray, certainty: FloatArray, truth: FloatArray
    ) -> FloatArray:
        """Among the labels that it would add or take away, its highest probability of that."""
        return (np.abs(certainty - truth) * (values != truth)).max(axis=1)


def _names(
    cell: str, cells: Cells, whole: Collection[str], declared: list[str] | None
) -> list[str] | None:
    """The labels in a cell; None if it is blank. `whole` are names that are not to be cut."""
    if fold(cell) in (NO_LABEL, EMPTY_LIST):
        return []
    if is_missing(cell) and not (declared and fold(cell) in whole):
        return None
    names = []
    for each in [cell] if declared and fold(cell) in whole else split_marked(cell):
        typed = split_typed(each)
        is_list = all(fold(part) in whole for part in typed) and len(typed) > 1
        names += [each] if fold(each) in whole and (declared or not is_list) else typed
    if NO_LABEL not in map(fold, names):
        return names
    if len(names) > 1:
        raise cells.mistake(
            cell, f"but {NO_LABEL} means that no label applies.\nRemove it, or the others."
        )
    return []
