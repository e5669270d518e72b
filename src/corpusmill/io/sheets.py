"""A sheet: named columns of text cells, each of which knows its row."""

import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.errors import UserError, listed, suggest
from corpusmill.io.grids.grid import ROW_NAMES, Grid
from corpusmill.io.headers import count_further_headers, find_header
from corpusmill.io.sheet_files import read_grids
from corpusmill.progress import track

_ROWS_SEARCHED, _ROWS_AT_ONCE = 30, 10_000


class SeveralWorksheetsError(UserError):
    pass


@dataclass(frozen=True)
class SheetOptions:
    encoding: str | None = None
    worksheet: str | None = None
    # How the user can name a worksheet, if at all.
    worksheet_key: str | None = None


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return tidy(text).casefold()


def as_columns(rows: Iterable[Sequence[str]], width: int) -> list[Column]:
    """Without white space around a cell. Only a few rows are Python's objects at a time."""
    # These grow in place, where joining Arrow's arrays would need twice the memory.
    contents, ends = [bytearray() for _ in range(width)], [array("q", [0]) for _ in range(width)]
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        for content, own, cells in zip(contents, ends, zip(*batch, strict=False), strict=False):
            _, places, letters = pa.array(list(map(str.strip, cells)), pa.large_string()).buffers()
            own.frombytes((np.frombuffer(places, np.int64)[1 : len(cells) + 1] + own[-1]).tobytes())
            content += letters[: own[-1] - len(content)]
    return [
        pa.LargeStringArray.from_buffers(len(own) - 1, pa.py_buffer(own), pa.py_buffer(content))
        for content, own in zip(contents, ends, strict=True)
    ]


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    columns: list[Column]
    row_numbers: Sequence[int]
    point_is_decimal: bool
    _: KW_ONLY
    worksheet: str | None = None
    encoding: str | None = None
    is_guess: bool = False

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.header)

    def column(self, name: str) -> list[str]:
        return list(self.array(name).to_pylist())

    def array(self, name: str) -> Column:
        places = [place for place, title in enumerate(self.header) if title == name] or [
            place for place, title in enumerate(self.header) if fold(title) == fold(name)
        ]
        if not places:
            raise UserError(f'{self.path} has no column "{name}".\n{suggest(name, self.header)}')
        if len(places) > 1:
            raise UserError(f'{self.path} has {len(places)} columns "{name}".\nRename all but one.')
        return self.columns[places[0]]

    def place(self, position: int) -> str:
        return f"{self.path}, row {self.row_numbers[position]}"


@dataclass(frozen=True)
class OpenSheet:
    """A table whose rows are read only as they are asked for."""

    header: list[str]
    # Each row that is not blank, after its number, and as wide as the header.
    rows: Callable[[], Iterator[tuple[int, list[str]]]]
    grid: Grid

    @property
    def point_is_decimal(self) -> bool:
        return self.grid.point_is_decimal


def read_sheet(path: Path, known: Iterable[str] = (), options: SheetOptions | None = None) -> Sheet:
    table = open_sheet(path, known, options)
    numbers, grid = array("l"), table.grid

    def rows() -> Iterator[list[str]]:
        for number, row in track(table.rows(), f"{path.name}, row"):
            numbers.append(number)
            yield row

    return Sheet(
        path,
        table.header,
        as_columns(rows(), len(table.header)),
        numbers,
        point_is_decimal=grid.point_is_decimal,
        worksheet=grid.worksheet,
        encoding=grid.encoding,
        is_guess=grid.is_guess,
    )


def open_sheet(
    path: Path, known: Iterable[str] = (), options: SheetOptions | None = None
) -> OpenSheet:
    """The `known` column names help to tell a table's header from a title above it."""
    grid, start = _choose_grid(path, {fold(name) for name in known}, options or SheetOptions())
    titles, *after = list(islice(grid.rows(), start, start + 3)) or [[]]
    start += 1 + count_further_headers(titles, after)

    def filled() -> Iterator[tuple[int, list[str]]]:
        numbered = islice(enumerate(grid.rows(), start=1), start, None)
        return ((number, row) for number, row in numbered if "".join(row).strip())

    if not (body := [row for _, row in islice(filled(), _ROWS_SEARCHED)]):
        raise UserError(f"{path} has no rows.\nGive it a header, and then a row per document.")
    header = [tidy(title) for title in titles]
    if all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body):
        header.insert(0, "")  # R's write.table has no cell for the row names' title
    if header[:1] == [""] and all(row[0].strip() for row in body):
        header[0] = ROW_NAMES

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, row in filled():
            if row == titles:  # also where files were joined
                continue
            if len(row) > len(header) and "".join(row[len(header) :]).strip():
                raise UserError(
                    f"{path}, row {number} has {len(row)} cells, but the header has {len(header)} "
                    f"({listed(header, 6)}).\nPut quotes around any cell that holds the separator."
                )
            yield number, row if len(row) >= len(header) else row + [""] * (len(header) - len(row))

    return OpenSheet(header, rows, grid)


def _choose_grid(path: Path, names: set[str], options: SheetOptions) -> tuple[Grid, int]:
    """The reading of the file that fits best, and the place of its header."""
    grids = _worksheets(path, read_grids(path, options.encoding), options)
    found = []
    for grid in grids:
        rows = list(islice((grid.glance or grid.rows)(), _ROWS_SEARCHED))
        searched = rows[:1] if grid.has_header_first else rows
        fit, start = find_header(searched, [len(names & set(map(fold, row))) for row in searched])
        has_body = any(map(any, rows[start + 1 :]))
        # Of JSON's readings with the same names, the longest; of a text's, the widest.
        size = (len(rows), fit[1]) if grid.has_header_first else (fit[1], 0)
        found.append(((has_body, fit[0], size), grid, start, rows[start : start + 1]))
    (_, matched, _), best, start, header = max(found, key=lambda each: each[0])
    rivals = [
        f'"{grid.worksheet}"'
        for (has_body, own, _), grid, _, titles in found
        if grid.worksheet and has_body and own == matched and (matched or titles == header)
    ]
    if len(rivals) > 1:
        key = options.worksheet_key
        raise SeveralWorksheetsError(
            f"{path} has {len(rivals)} worksheets that could be meant: {listed(rivals, 10)}.\n"
            + (
                f"Name one in {key}. To use several, save each as a file."
                if key
                else "Hide all but one."
            )
        )
    return best, start


def _worksheets(path: Path, grids: list[Grid], options: SheetOptions) -> list[Grid]:
    """The one that is named, or else those that the user sees. Other files' grids all stay."""
    names = [grid.worksheet for grid in grids if grid.worksheet]
    if not options.worksheet or len(names) < 2:
        return [grid for grid in grids if not grid.is_hidden] or grids
    if named := [each for each in grids if fold(each.worksheet or "") == fold(options.worksheet)]:
        return named
    raise UserError(
        f'{path} has no worksheet "{options.worksheet}", which {options.worksheet_key} names.\n'
        + suggest(options.worksheet, names)
    )
