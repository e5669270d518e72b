"""Cuts some of the labelled documents into stratified parts, keeping each group whole."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import IntArray
from corpusmill.config.sections import Splitting
from corpusmill.corpus.cells import natural_order
from corpusmill.errors import UserError, counted
from corpusmill.preprocessing.duplicates import first_connected, pair_equals
from corpusmill.preprocessing.strata import Group, at_both_ends, spread, strata_of, take
from corpusmill.targets.labels import Labels

_LARGEST_CHAIN = 0.2


@dataclass(frozen=True)
class Cutter:
    ids: list[str]
    labels: Labels
    copies: IntArray
    # The rows that it cuts. No other row joins a group, or names one.
    rows: IntArray
    # For each document, the first row of all that must stay on its side.
    groups: IntArray
    settings: Splitting
    seed: int

    @classmethod
    def of(
        cls,
        ids: list[str],
        labels: Labels,
        copies: IntArray,
        rows: IntArray,
        settings: Splitting,
        seed: int,
    ) -> "Cutter":
        given = labels.groups or {}
        grouped = np.array([row for row in rows if ids[row] in given], dtype=int)
        same_value = pair_equals(grouped, np.array([given[ids[row]] for row in grouped]))
        firsts = pair_equals(rows, copies[rows])[1]
        groups = first_connected(len(ids), [(rows, firsts), same_value])
        # One stock page on every site would chain all sites into one group. There the user's groups
        # stay apart, and the copies that then straddle a fold are left out of its training.
        is_large = np.bincount(groups)[groups[rows]] > _LARGEST_CHAIN * len(rows)
        is_free = ~(np.isin(rows, grouped) & is_large)
        groups = first_connected(len(ids), [(rows[is_free], firsts[is_free]), same_value])
        return cls(ids, labels, copies, rows, groups, settings, seed)

    def among(self, rows: IntArray) -> "Cutter":
        if len(rows) == len(self.rows):
            return self
        return Cutter.of(self.ids, self.labels, self.copies, rows, self.settings, self.seed)

    def name(self, row: int) -> str:
        """The row's value of the group column, or else its id."""
        return (self.labels.groups or {}).get(self.ids[row], self.ids[row])

    def count_groups(self) -> int:
        return len(np.unique(self.groups[self.rows]))

    def outer_folds(self, wanted: int) -> list[IntArray]:
        parts = self._own_folds(self.rows) or self._folds(self.rows, "test", wanted)
        if len(parts) < wanted:
            raise self._too_few(len(parts), wanted)
        return parts

    def first_test_part(self, wanted: float) -> IntArray:
        order = at_both_ends(self._order(self.rows, "test", at_least=3), self.labels, self.ids)
        return _rows_of(take(order, wanted, leave=2)[0])

    def following(self, new: IntArray, test: IntArray, train: IntArray) -> IntArray:
        """The new rows that belong with test rows: by their own group, or by copies alone."""
        names = set(map(self.name, test))
        is_named = np.array([self.name(row) in names for row in new], dtype=bool)
        only_tested = np.setdiff1d(self.groups[test], self.groups[train])
        return new[is_named | np.isin(self.groups[new], only_tested)]

    def more(self, rows: IntArray, wanted: float) -> IntArray:
        """About so many of the rows, in whole groups; none if even the smallest is too large."""
        if not len(rows):
            return rows
        taken = _rows_of(take(self._order(rows, "test", at_least=1), wanted, leave=0)[0])
        return taken if len(taken) <= 2 * wanted else rows[:0]

    def inner_parts(self, train: IntArray) -> list[IntArray]:
        own = self._own_folds(train)
        if len(own) < 2:
            return self._folds(train, "tune", self.settings.folds)
        if self.settings.scheme == "holdout":
            return own
        # The user's other folds, merged so that ten outer folds do not each tune on nine.
        count = min(self.settings.folds, len(own))
        return [np.sort(np.concatenate(own[first::count])) for first in range(count)]

    def latest(self, times: Mapping[str, float]) -> IntArray:
        """The latest documents. A group goes by its latest, and equal times stay together."""
        own, groups = np.array([times[self.ids[row]] for row in self.rows]), self.groups[self.rows]
        if self.labels.groups:
            latest = np.full(len(self.ids), -np.inf)
            np.maximum.at(latest, groups, own)
            own = latest[groups]
        moments, counts = np.unique(own, return_counts=True)
        if len(moments) < 2:
            raise self._too_few(1, 2)
        from_there = counts[::-1].cumsum()[::-1][1:]
        cut = moments[1 + np.abs(from_there - self.settings.test_size * len(own)).argmin()]
        return self.rows[own >= cut]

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
        names = list(map(self.name, members))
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
