"""Proposes a group to split by, and columns to estimate by, for `corpusmill init`."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from corpusmill.audit.likely_groups import find_likely_groups, has_group_name
from corpusmill.corpus.columns import SheetColumn, read_column
from corpusmill.corpus.records import Records
from corpusmill.errors import UserError
from corpusmill.io.sheets import fold
from corpusmill.targets.registry import Kind
from corpusmill.targets.section import TargetSection
from corpusmill.targets.target import read_target

_MOST_PROPOSED, _MOST_LEVELS, _FEWEST_GROUPS = 3, 12, 20
_YEARS = range(1400, 2200)
_SPLITS = ("fold", "part", "split", "sampling", "coder")


@dataclass(frozen=True)
class Proposals:
    group: str | None
    by: list[str]


def propose(
    records: Records, targets: Mapping[str, Kind], taken: Collection[str], n_documents: int
) -> Proposals:
    """`taken` are the columns that have another use."""
    barred = {fold(name) for name in (*taken, *targets, *_SPLITS)}
    columns, likely = {}, []
    for title in (title for title in records.titles if fold(title) not in barred):
        with suppress(UserError):  # a column that a study would refuse is not proposed
            columns[title] = read_column(title, records)
    with suppress(UserError):  # the run will say what is wrong with the labels
        labels = [
            read_target(name, TargetSection(kind=kind), records) for name, kind in targets.items()
        ]
        likely = find_likely_groups(records, labels, barred) if labels else []
    whole = {title: own for title, own in columns.items() if len(own.values) >= 0.9 * n_documents}
    groups = [each.column for each in likely]
    groups += [title for title, own in whole.items() if has_group_name(title) and _is_grouping(own)]
    by = [title for title, own in whole.items() if title not in groups and _is_comparable(own)]
    return Proposals(groups[0] if groups else None, by[:_MOST_PROPOSED])


def _is_grouping(column: SheetColumn) -> bool:
    sizes = Counter(map(str, column.values.values()))
    return _FEWEST_GROUPS <= len(sizes) <= 0.8 * len(column.values)


def _is_comparable(column: SheetColumn) -> bool:
    """Dates, years, and categories of a few values."""
    distinct = {str(value): value for value in column.values.values()}.values()
    if len(distinct) < 2:
        return False
    if column.is_numeric:
        return column.kind == "date" or all(value in _YEARS for value in distinct)
    return column.kind == "category" and len(distinct) <= min(_MOST_LEVELS, len(column.values) / 5)
