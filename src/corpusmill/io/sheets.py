"""A sheet: named columns of text cells, each of which knows its row."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from corpusmill.errors import UserError, listed, suggest
from corpusmill.io.sheet_files import Grid, read_grids

_ROWS_SEARCHED = 30


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return tidy(text).casefold()


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    rows: list[list[str]]
    row_numbers: list[int]
    point_is_decimal: bool

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.header)

    def column(self, name: str) -> list[str]:
        places = [place for place, title in enumerate(self.header) if title == name] or [
            place for place, title in enumerate(self.header) if fold(title) == fold(name)
        ]
        if not places:
            raise UserError(f'{self.path} has no column "{name}".\n{suggest(name, self.header)}')
        if len(places) > 1:
            raise UserError(f'{self.path} has {len(places)} columns "{name}".\nRename all but one.')
        return [row[places[0]].strip() for row in self.rows]

    def place(self, position: int) -> str:
        return f"{self.path}, row {self.row_numbers[position]}"


@dataclass(frozen=True)
class OpenSheet:
    """A table whose rows are read only as they are asked for."""

    header: list[str]
    # Each row that is not blank, after its number, and as wide as the header.
    rows: Callable[[], Iterator[tuple[int, list[str]]]]
    point_is_decimal: bool


def read_sheet(path: Path, known: Iterable[str] = ()) -> Sheet:
    table = open_sheet(path, known)
    numbers, rows = [], []
    for number, row in table.rows():
        numbers.append(number)
        rows.append(row)
    return Sheet(path, table.header, rows, numbers, table.point_is_decimal)


def open_sheet(path: Path, known: Iterable[str] = ()) -> OpenSheet:
    """The `known` column names help to tell a table's header from a title above it."""
    names = {fold(name) for name in known}
    grids = read_grids(path)
    headers = [_find_header(grid, names) for grid in grids]
    grid, (_, start) = max(zip(grids, headers, strict=True), key=lambda found: found[1][0])

    def filled() -> Iterator[tuple[int, list[str]]]:
        numbered = islice(enumerate(grid.rows(), start=1), start, None)
        return ((number, row) for number, row in numbered if "".join(row).strip())

    first = [row for _, row in islice(filled(), _ROWS_SEARCHED)]
    if len(first) < 2:
        raise UserError(f"{path} has no rows.\nGive it a header, and then a row per document.")
    titles, *body = first
    header = [tidy(title) for title in titles]
    if all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body):
        header.insert(0, "")  # R's write.table gives the row names no title

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, row in filled():
            if row == titles:  # also where files were joined
                continue
            if len(row) > len(header) and "".join(row[len(header) :]).strip():
                raise UserError(
                    f"{path}, row {number} has {len(row)} cells, but the header has {len(header)} "
                    f"({listed(header, 6)}).\nPut quotes around any cell that holds the separator."
                )
            yield number, row + [""] * (len(header) - len(row))

    return OpenSheet(header, rows, grid.point_is_decimal)


def _find_header(grid: Grid, names: set[str]) -> tuple[tuple[int, int], int]:
    """How well a reading of the file fits, and which of its rows is the header."""
    rows: list[list[str]] = []
    with suppress(UserError):  # under the wrong separator, quotes are out of place
        rows.extend(islice(grid.rows(), _ROWS_SEARCHED))
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = _commonest([width for width in widths if width])
    fits = [
        (len(names & set(map(fold, row))), min(width, usual))
        for row, width in zip(rows, widths, strict=True)
    ]
    return (max(fits), fits.index(max(fits))) if fits else ((0, 0), 0)


def _commonest(values: Sequence[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)
