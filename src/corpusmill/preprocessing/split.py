"""Splits the labelled documents into outer folds, for testing, and inner folds, for tuning."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.arrays import BoolArray, IntArray
from corpusmill.config.sections import LabelOrigin, Splitting
from corpusmill.preprocessing.cutting import Cutter
from corpusmill.targets.labels import Labels


@dataclass(frozen=True)
class Fold:
    train: IntArray
    held: IntArray


@dataclass(frozen=True)
class OuterFold(Fold):
    inner: list[Fold]
    # Rows that would be in training, but are copies of test rows, or were chosen and would leak.
    left_out: IntArray

    @property
    def folds(self) -> list[Fold]:
        """The inner folds and then this one: the order of all that is stored per fold."""
        return [*self.inner, self]


@dataclass(frozen=True)
class Split:
    ids: list[str]
    outer: list[OuterFold]
    # For each document, the first row of its copies, and of all that must stay on its side.
    copies: IntArray
    groups: IntArray
    group_names: list[str]
    origins: list[LabelOrigin]

    @property
    def is_holdout(self) -> bool:
        return len(self.outer) == 1

    @property
    def described(self) -> IntArray:
        """The rows from which rankings and scaled tables are made: never a fixed test part."""
        return self.outer[0].train if self.is_holdout else np.arange(len(self.ids))

    @property
    def left_out(self) -> IntArray:
        """The rows that some outer fold does not train on, since they would give its test away."""
        return np.unique(np.concatenate([fold.left_out for fold in self.outer]))

    @property
    def is_chosen(self) -> BoolArray:
        return np.array(self.origins) == "chosen"

    def table(self) -> pa.Table:
        rows = np.arange(len(self.ids))
        numbers = np.zeros(len(rows), dtype=int)
        for number, fold in enumerate(self.outer[0].inner if self.is_holdout else self.outer, 1):
            numbers[fold.held] = number
        tested = np.isin(rows, np.concatenate([fold.held for fold in self.outer]))
        return pa.table(
            {
                "id": self.ids,
                "part": np.where(tested, "test", "train"),
                "fold": pa.array(numbers, mask=numbers == 0),
                "group": self.group_names,
                "left_out": np.isin(rows, self.left_out),
                "sampling": self.origins,
            }
        )


def count_outer_folds(labels: Labels, settings: Splitting) -> int:
    if settings.scheme == "holdout":
        return 1
    ids, groups = [id for id in labels.ids if not labels.is_chosen(id)], labels.groups or {}
    if labels.folds:
        return max(1, len({labels.folds[id] for id in ids}))
    return max(1, min(settings.folds, len({groups.get(id, (id,)) for id in ids})))


def split_documents(
    ids: list[str], labels: Labels, copies: IntArray, settings: Splitting, seed: int
) -> Split:
    """Chosen rows are never tested, and have no say in which rows are."""
    rows = np.arange(len(ids))
    is_chosen = np.array(list(map(labels.is_chosen, ids)))
    everything = Cutter.of(ids, labels, copies, rows, settings, seed)
    testable = everything.among(rows[~is_chosen])

    def without(held: IntArray, among: IntArray) -> IntArray:
        return among[~np.isin(copies[among], copies[held])]

    outer = []
    for test in _test_parts(testable, has_chosen=bool(is_chosen.any())):
        train = without(test, rows[~(is_chosen & _would_leak(ids, labels, test))])
        inner = [Fold(without(held, train), held) for held in everything.inner_parts(train)]
        outer.append(OuterFold(train, test, inner, np.setdiff1d(rows, np.union1d(train, test))))
    groups = np.where(is_chosen, everything.groups, testable.groups)
    origins = [labels.origins.get(id, "unknown") for id in ids]
    return Split(ids, outer, copies, groups, list(map(everything.name, groups)), origins)


def _test_parts(testable: Cutter, *, has_chosen: bool) -> list[IntArray]:
    settings, labels, rows = testable.settings, testable.labels, testable.rows
    if settings.scheme == "cross_validation":
        wanted = count_outer_folds(labels, settings)
        return [rows[:0]] if wanted == 1 and has_chosen else testable.outer_folds(wanted)
    if labels.is_test is not None:
        return [np.flatnonzero([labels.is_test[id] for id in testable.ids])]
    if settings.test_size == 0 or (has_chosen and testable.count_groups() < 3):
        return [rows[:0]]
    return [testable.latest(labels.times) if labels.times else _holdout(testable)]


def _holdout(testable: Cutter) -> IntArray:
    """Cut round by round, so that a new round moves no earlier row to the other side."""
    rounds = np.array([testable.labels.rounds.get(testable.ids[row], 0) for row in testable.rows])
    placed = test = testable.rows[:0]
    for number in np.unique(rounds):
        so_far = testable.among(testable.rows[rounds <= number])
        wanted = testable.settings.test_size * len(so_far.rows)
        if len(placed):
            new = np.setdiff1d(so_far.rows, placed)
            test = np.union1d(test, so_far.following(new, test, np.setdiff1d(placed, test)))
            free = new[~np.isin(so_far.groups[new], so_far.groups[placed])]
            test = np.union1d(test, so_far.more(free, wanted - len(test)))
        elif so_far.count_groups() >= 3 or number == rounds.max():
            test = so_far.first_test_part(wanted)
        else:
            continue
        placed = so_far.rows
    return test


def _would_leak(ids: list[str], labels: Labels, test: IntArray) -> BoolArray:
    """The rows that share a group with a test row, or are as late as one."""
    groups, times = labels.groups or {}, labels.times or {}
    tested = {groups.get(ids[row]) for row in test} - {None}
    start = min((times[ids[row]] for row in test if times), default=np.inf)
    return np.array([groups.get(id) in tested or times.get(id, -np.inf) >= start for id in ids])
