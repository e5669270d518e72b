"""Reads a column of cells as numbers, dates or categories, by the column's own convention."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from corpusmill.corpus.dates import SERIAL_DATES, read_date
from corpusmill.corpus.numerals import read_number
from corpusmill.errors import UserError
from corpusmill.io.sheets import fold, tidy

T = TypeVar("T")
# Blank, but for a multilabel target, where it says that no label applies.
EMPTY_LIST = "[]"
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", ".", EMPTY_LIST}


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


@dataclass(frozen=True)
class Cells:
    """One column of one sheet."""

    name: str
    values: Sequence[str]
    place: Callable[[int], str]
    point_is_decimal: bool = True
    decimal: str | None = None
    date_order: str | None = None

    @property
    def distinct(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.values) if not is_missing(cell)]

    def mistake(self, cell: str, message: str) -> UserError:
        shown = cell if len(cell) <= 60 else f"{cell[:60]}…"
        where = self.place(self.values.index(cell))
        return UserError(f'{where}: {self.name} is "{shown}", {message}')

    def numbers(self) -> list[float | None]:
        readings = {
            "point": {cell: read_number(cell, "point") for cell in self.distinct},
            "comma": {cell: read_number(cell, "comma") for cell in self.distinct},
        }
        by_point = any(re.search("[$£]", cell) for cell in self.distinct) or (
            self.point_is_decimal and not any("," in cell for cell in self.distinct)
        )
        chosen = self.decimal or ("point" if by_point else None)
        return self._settled(readings, chosen, "number", "labels.decimal")

    def dates(self) -> list[datetime | None]:
        readings = {
            "day_first": {cell: read_date(cell, day_first=True) for cell in self.distinct},
            "month_first": {cell: read_date(cell, day_first=False) for cell in self.distinct},
        }
        return self._settled(readings, self.date_order, "date", "labels.dates")

    def _settled(
        self, readings: Mapping[str, dict[str, T | None]], chosen: str | None, noun: str, key: str
    ) -> list[T | None]:
        """Take the one convention that reads every cell, or refuse."""
        complete = {name: read for name, read in readings.items() if None not in read.values()}
        if not complete:
            nearest = min(readings.values(), key=lambda read: list(read.values()).count(None))
            cell = next(cell for cell, value in nearest.items() if value is None)
            if noun == "date" and int(read_number(cell, "point") or 0) in SERIAL_DATES:
                raise self.mistake(
                    cell,
                    "which looks like a spreadsheet's serial number for a date.\n"
                    "Format the column as dates, and save the sheet again.",
                )
            if all(value is None for value in nearest.values()):
                raise self.mistake(
                    cell,
                    f"but the config takes this column for {noun}s.\nName another column, or "
                    "change its kind.",
                )
            example = ", as in 2024-02-01" * (noun == "date")
            raise self.mistake(
                cell,
                f"which is not a {noun} like the others.\nCorrect the cell{example}, or clear it.",
            )
        first, *others = [complete[chosen]] if chosen in complete else complete.values()
        for other in others:
            for cell, value in first.items():
                if value != other[cell]:
                    raise self.mistake(
                        cell,
                        f"which could be {_shown(value)} or {_shown(other[cell])}.\n"
                        f"Set {key} to {' or '.join(readings)} in the config.",
                    )
        return [first.get(cell) for cell in self.values]


def _shown(value: object) -> str:
    return f"{value:%d %B %Y}" if isinstance(value, datetime) else f"{value:g}"


def is_number(cell: str) -> bool:
    return read_number(cell, "point") is not None or read_number(cell, "comma") is not None


def is_date(cell: str) -> bool:
    return any(read_date(cell, day_first=order) for order in (False, True))


def spellings(cells: Iterable[str] | Mapping[str, int]) -> dict[str, list[str]]:
    """The ways in which each value is spelled, the commonest first, by its folded form.

    `cells` may come with their counts.
    """
    counts: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        counts[tidy(cell)] += count
    found = defaultdict(list)
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        found[fold(spelling)].append(spelling)
    return dict(found)


def natural_order(name: str) -> list[str | int]:
    pieces = re.split(r"(\d+)", name.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
