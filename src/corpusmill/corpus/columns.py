"""Sheet columns that serve as features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.corpus.cells import EMPTY_LIST, Cells, is_date, is_missing, is_number
from corpusmill.corpus.dates import SERIAL_DATES
from corpusmill.corpus.records import Records, among
from corpusmill.io.sheets import tidy

ColumnKind = Literal["number", "date", "list", "category"]
# A date is held as days since 1970.
Value = float | str | list[str]
_EPOCH = datetime(1970, 1, 1)
_OF_A_DATE = re.compile("date|datum|fecha|day|time|when|created|published|posted", re.IGNORECASE)
_TEN_YEARS = 3653


@dataclass(frozen=True)
class SheetColumn:
    kind: ColumnKind
    values: dict[str, Value]

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    def as_array(self, ids: Sequence[str]) -> Column:
        values = [self.values.get(id) for id in ids]
        if self.kind == "date":
            return pa.array(values, pa.float64()).cast(pa.int32()).cast(pa.date32())
        types = {"number": pa.float64(), "category": pa.string(), "list": pa.list_(pa.string())}
        return pa.array(values, types[self.kind])


@dataclass(frozen=True)
class SheetCells:
    """All that the sheet adds to the documents' features."""

    columns: dict[str, SheetColumn] = field(default_factory=dict)
    # Each document's address, if the url block is in use.
    urls: dict[str, str] | None = None

    def only(self, ids: list[str]) -> "SheetCells":
        columns = {
            name: SheetColumn(each.kind, among(each.values, ids))
            for name, each in self.columns.items()
        }
        return SheetCells(columns, None if self.urls is None else among(self.urls, ids))


def read_urls(name: str, records: Records) -> dict[str, str]:
    return records.by_document(name, lambda cells: [cell or None for cell in cells.values])


def read_column(name: str, records: Records, kind: ColumnKind | None = None) -> SheetColumn:
    kind = kind or _kind([cell for cells in records.cells(name) for cell in cells.values if cell])
    return SheetColumn(kind, records.by_document(name, lambda cells: _values(cells, kind)))


def has_serial_dates(name: str, column: SheetColumn) -> bool:
    """Whether its numbers look like dates that have lost their format in a spreadsheet."""
    days = {int(each) for each in column.values.values() if isinstance(each, float)}
    if column.kind != "number" or len(days) < 3 or not all(day in SERIAL_DATES for day in days):
        return False
    return bool(_OF_A_DATE.search(name)) or max(days) - min(days) <= _TEN_YEARS


def _kind(cells: list[str]) -> ColumnKind:
    """A slip among numbers or dates must be refused, and not turn the column into categories.

    Categories repeat, so where the cells seldom do, a majority is enough.
    """
    distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    enough = 0.9 if 2 * len(distinct) < len(cells) else 0.51
    if sum(map(is_number, distinct)) >= enough * len(distinct):
        return "number"
    if sum(map(is_date, distinct)) >= enough * len(distinct):
        return "date"
    return "list" if any("|" in cell for cell in distinct) else "category"


def _values(cells: Cells, kind: ColumnKind) -> list[Value | None]:
    if kind == "number":
        return list(cells.numbers())
    if kind == "date":
        return [None if day is None else float((day - _EPOCH).days) for day in cells.dates()]
    texts = ["" if cell == EMPTY_LIST else cell for cell in cells.values]
    if kind == "list":
        return [list(filter(None, map(tidy, cell.split("|")))) or None for cell in texts]
    return [tidy(cell) or None for cell in texts]
