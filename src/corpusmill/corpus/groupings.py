"""Sorts documents into groups by a column: by its values, by ranges of them, or by periods."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TypeVar

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.corpus.cells import natural_order, spellings
from corpusmill.corpus.columns import SheetColumn, Value
from corpusmill.io.sheets import fold

BLANK = "(blank)"
_MOST_NUMBERS, _MOST_DATES, _RANGES = 50, 12, 12
# A group's name, and its place on an axis.
_Level = tuple[str, float]
_Days = TypeVar("_Days", float, FloatArray)


@dataclass(frozen=True)
class Grouping:
    names: list[str]
    # Each document's group.
    codes: IntArray
    # Each group's place on an axis, which for dates is in years. NaN for a category or a blank.
    positions: list[float]


def group_by(column: SheetColumn, ids: Sequence[str]) -> Grouping:
    """The groups are in order, with the documents that have no value last."""
    cells = [_hashable(column.values.get(id)) for id in ids]
    present = [cell for cell in cells if cell is not None]
    if column.is_numeric:
        distinct = sorted(set(map(float, present)))
        level_of = _periods(distinct) if column.kind == "date" else _ranges(distinct)
        levels: dict[float | str | None, _Level] = {each: level_of(each) for each in distinct}
    else:
        ways = spellings(map(str, present))
        order = sorted(set(map(str, present)), key=lambda cell: (natural_order(cell), cell))
        levels = {cell: (ways[fold(cell)][0], math.nan) for cell in order}
    if len(present) < len(cells):
        levels[None] = (BLANK, math.nan)
    positions = dict(levels.values())
    places = {name: place for place, name in enumerate(positions)}
    codes = {cell: places[name] for cell, (name, _) in levels.items()}
    return Grouping(
        list(positions),
        np.array([codes[cell] for cell in cells], dtype=int),
        list(positions.values()),
    )


def cross(first: Grouping, second: Grouping) -> tuple[IntArray, IntArray, IntArray]:
    """Each document's pair of groups, and then each pair's group in the first and the second."""
    pairs, codes = np.unique(first.codes * len(second.names) + second.codes, return_inverse=True)
    return codes, pairs // len(second.names), pairs % len(second.names)


def in_years(days: _Days) -> _Days:
    """A date as its year and the part of it that has passed."""
    return 1970 + days / 365.2425


def _hashable(value: Value | None) -> float | str | None:
    return "|".join(value) if isinstance(value, list) else value


def _ranges(numbers: list[float]) -> Callable[[float], _Level]:
    if len(numbers) <= _MOST_NUMBERS:
        return lambda value: (f"{value:.15g}", value)
    least = (numbers[-1] - numbers[0]) / _RANGES
    unit = 10 ** math.floor(math.log10(least))
    width = next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)

    def level(value: float) -> _Level:
        start = math.floor(round(value / width, 9)) * width
        return f"{start:.12g} to under {start + width:.12g}", start + width / 2

    return level


def _periods(days: list[float]) -> Callable[[float], _Level]:
    span = in_years(days[-1]) - in_years(days[0]) if len(days) > _MOST_DATES else 0

    def level(value: float) -> _Level:
        day = date(1970, 1, 1) + timedelta(value)
        quarter, decade = (day.month + 2) // 3, day.year // 10 * 10
        if span <= 0.1:
            return day.isoformat(), in_years(value)
        if span <= 2:
            return f"{day:%Y-%m}", day.year + (day.month - 1) / 12
        if span <= 6:
            return f"{day.year} Q{quarter}", day.year + (quarter - 1) / 4
        return (str(day.year), day.year) if span <= 50 else (f"{decade}s", decade)

    return level
