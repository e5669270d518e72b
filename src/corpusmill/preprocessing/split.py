"""Splits the labelled documents into outer folds, for testing, and inner folds, for tuning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.arrays import IntArray
from corpusmill.config.sections import Splitting
from corpusmill.errors import UserError, counted
from corpusmill.preprocessing.duplicates import first_connected, pair_equals
from corpusmill.preprocessing.strata import Group, spread, strata_of, take
from corpusmill.targets.labels import Labels
from corpusmill.targets.nominal import natural_order

_LARGEST_CHAIN = 0.2


@dataclass(frozen=True)
class Fold:
    train: IntArray
    held: IntArray


@dataclass(frozen=True)
class OuterFold(Fold):
    inner: list[Fold]
    # Rows that would be in training, but are copies of test rows.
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

    @property
    def is_holdout(self) -> bool:
        return len(self.outer) == 1

    @property
    def described(self) -> IntArray:
        """The rows from which rankings and scaled tables are made: never a fixed test part."""
        return self.outer[0].train if self.is_holdout else np.arange(len(self.ids))

    @property
    def left_out(self) -> IntArray:
        """The rows that some outer fold does not train on, since it tests a copy of them."""
        return np.unique(np.concatenate([fold.left_out for fold in self.outer]))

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
            }
        )


def count_outer_folds(labels: Labels, settings: Splitting) -> int:
    if settings.scheme == "holdout":
        return 1
    if labels.folds:
        return len(set(labels.folds.values()))
    groups = labels.groups or {}
    return min(settings.folds, len(set(groups.values())) + len(labels.ids) - len(groups))


def split_documents(
    ids: list[str], labels: Labels, copies: IntArray, settings: Splitting, seed: int
) -> Split:
    rows = np.arange(len(ids))
    given = labels.groups or {}
    grouped = np.array([row for row in rows if ids[row] in given], dtype=int)
    same_value = pair_equals(grouped, np.array([given[ids[row]] for row in grouped]))
    groups = first_connected(len(ids), [(rows, copies), same_value])
    # One stock page on every site would chain all sites into one group. There the user's groups
    # stay apart, and the copies that then straddle a fold are left out of its training.
    is_chained = np.isin(rows, grouped) & (np.bincount(groups)[groups] > _LARGEST_CHAIN * len(ids))
    groups = first_connected(len(ids), [(rows[~is_chained], copies[~is_chained]), same_value])
    names = [given.get(ids[first], ids[first]) for first in groups]
    cutter = _Cutter(ids, labels, groups, names, settings, seed)

    def without(held: IntArray, among: IntArray) -> IntArray:
        return among[~np.isin(copies[among], copies[held])]

    outer = []
    for test in cutter.test_parts():
        train = without(test, rows)
        inner = [Fold(without(held, train), held) for held in cutter.inner_parts(train)]
        outer.append(OuterFold(train, test, inner, np.setdiff1d(rows, np.union1d(train, test))))
    return Split(ids, outer, copies, groups, names)


@dataclass(frozen=True)
class _Cutter:
    ids: list[str]
    labels: Labels
    groups: IntArray
    names: list[str]
    settings: Splitting
    seed: int

    def test_parts(self) -> list[IntArray]:
        rows = np.arange(len(self.ids))
        if self.settings.scheme == "cross_validation":
            wanted = count_outer_folds(self.labels, self.settings)
            parts = self._own_folds(rows) or self._folds(rows, "test", wanted)
            if len(parts) < wanted:
                raise self._too_few(len(parts), wanted)
            return parts
        if self.labels.is_test is not None:
            return [np.flatnonzero([self.labels.is_test[id] for id in self.ids])]
        if self.settings.test_size == 0:
            return [rows[:0]]
        if self.labels.times:
            return [self._latest(self.labels.times)]
        order = self._order(rows, "test", at_least=3)
        return [_rows_of(take(order, self.settings.test_size * len(rows), leave=2)[0])]

    def inner_parts(self, train: IntArray) -> list[IntArray]:
        own = self._own_folds(train)
        if len(own) < 2:
            return self._folds(train, "tune", self.settings.folds)
        if self.settings.scheme == "holdout":
            return own
        # The user's other folds, merged so that ten outer folds do not each tune on nine.
        count = min(self.settings.folds, len(own))
        return [np.sort(np.concatenate(own[first::count])) for first in range(count)]

    def _latest(self, times: Mapping[str, float]) -> IntArray:
        """The latest documents. A group goes by its latest, and equal times stay together."""
        own = np.array([times[id] for id in self.ids])
        if self.labels.groups:
            latest = np.full(len(own), -np.inf)
            np.maximum.at(latest, self.groups, own)
            own = latest[self.groups]
        moments, counts = np.unique(own, return_counts=True)
        if len(moments) < 2:
            raise self._too_few(1, 2)
        from_there = counts[::-1].cumsum()[::-1][1:]
        cut = moments[1 + np.abs(from_there - self.settings.test_size * len(own)).argmin()]
        return np.flatnonzero(own >= cut)

    def _own_folds(self, rows: IntArray) -> list[IntArray]:
        folds: Mapping[str, str] = self.labels.folds or {}
        members = defaultdict(list)
        for row in rows if folds else ():
            members[folds[self.ids[row]]].append(row)
        return [np.array(members[name]) for name in sorted(members, key=natural_order)]

    def _folds(self, rows: IntArray, purpose: str, wanted: int) -> list[IntArray]:
        rest = self._order(rows, purpose, at_least=2)
        parts = []
        for remaining in range(min(wanted, len(rest)), 0, -1):
            taken, rest = take(rest, sum(map(len, rest)) / remaining, leave=remaining - 1)
            parts.append(_rows_of(taken))
        return parts

    def _order(self, rows: IntArray, purpose: str, at_least: int) -> list[Group]:
        """Stratified by the labels of `rows` alone, so that test labels cannot shape a fold."""
        members = defaultdict(list)
        for place, row in enumerate(rows):
            members[self.groups[row]].append(place)
        if len(members) < at_least:
            raise self._too_few(len(members), at_least)
        strata = strata_of(self.labels, [self.ids[row] for row in rows])
        names = [self.names[first] for first in members]
        order = spread(list(members.values()), names, strata, f"{self.seed}:{purpose}")
        return [[int(rows[place]) for place in group] for group in order]

    def _too_few(self, found: int, needed: int) -> UserError:
        column = self.settings.group_column
        also = f", or rows of one {column}," if column else ""
        return UserError(
            f"The labelled documents to be split form only {counted(found, 'group')}, and "
            f"{needed} are needed. Copies of one text{also}"
            " count as one group, since they must stay on one side.\n"
            "Label more documents that differ, or change the settings under split."
        )


def _rows_of(groups: Sequence[Group]) -> IntArray:
    return np.array(sorted(row for group in groups for row in group))
