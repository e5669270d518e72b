"""Reads a workbook's cells, within limits that a small file can pass many times over."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from corpusmill.errors import UserError
from corpusmill.io.formulas import restore
from corpusmill.io.grids.grid import Grid, Rows, as_text
from corpusmill.io.isolation import ExhaustedError, Isolated

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
LARGEST_UNPACKED = 250_000_000
MOST_CELLS = 10_000_000
_PICTURES = ("xl/media/", "Pictures/")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The row and column of a range's first cell, and of its last.
_Merged = tuple[tuple[int, int], tuple[int, int]]


def workbook_grids(path: Path, content: bytes, suffix: str) -> list[Grid]:
    """One for each worksheet, from A1 on. Damage raises ValueError."""
    _check_unpacked(path, content)
    with TemporaryDirectory() as folder, closing(Isolated()) as isolated:
        (copy := Path(folder, f"book{suffix}")).write_bytes(content)  # the library goes by the name
        try:
            found = isolated.read(_worksheets, copy)
        except ExhaustedError as error:
            place = f'{path}, worksheet "{error.found[::2][-1][0]}"' if error.found else path
            raise UserError(
                f"{place}: the workbook is over the limit of {MOST_CELLS:,} cells from A1 to the "
                f"last one in use, or {LARGEST_UNPACKED // 10**6} MB of text.\nDelete any stray "
                "cell far from the table (Ctrl+End finds it), or save the table as CSV."
            ) from None
    return [
        Grid(partial(_rows, cells), worksheet=name, is_hidden=is_hidden)
        for (name, is_hidden), cells in zip(found[::2], found[1::2], strict=True)
    ]


def _rows(cells: list[list[Any]]) -> Rows:
    return ([restore(as_text(_as_shown(cell))) for cell in row] for row in cells)


def _as_shown(cell: object) -> object:
    """A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3 there."""
    return float(f"{cell:.15g}") if isinstance(cell, float) and not cell.is_integer() else cell


def _check_unpacked(path: Path, content: bytes) -> None:
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [each for each in archive.infolist() if not each.filename.startswith(_PICTURES)]
        if (size := sum(each.file_size for each in parts)) > LARGEST_UNPACKED:
            raise UserError(
                f"{path} unpacks to {size // 10**6:,} MB, over the limit of "
                f"{LARGEST_UNPACKED // 10**6} MB for a workbook.\nSave the table as CSV."
            )
        for part in parts:  # reading one checks its checksum, and so its stated size
            with archive.open(part) as stream:
                while stream.read(1 << 20):
                    pass


def _worksheets(path: Path) -> Iterator[Any]:
    """Each one's name and whether it is hidden, before it is opened, and then its rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    cells, characters, is_ods = 0, 0, path.suffix == ".ods"
    try:
        book = CalamineWorkbook.from_path(path)
        merged_in_ods = _merged_in_ods(path) if is_ods else {}
        for about in book.sheets_metadata:
            yield about.name, about.visible != SheetVisibleEnum.Visible
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            last_row, last_column = sheet.end or (0, 0)
            if (cells := cells + (last_row + 1) * (last_column + 1)) > MOST_CELLS:
                raise MemoryError
            rows = sheet.to_python(skip_empty_area=False)
            merged = merged_in_ods.get(about.name) if is_ods else sheet.merged_cell_ranges
            # A cell that is merged down over several rows speaks for each of them.
            for (top, left), (bottom, _) in merged or ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            rows = [[] if row.count("") == len(row) else row for row in rows]
            characters += sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
            if characters > LARGEST_UNPACKED:
                raise MemoryError
            yield rows
    except CalamineError as error:
        raise MemoryError if "limit exceeded" in str(error) else error from None


def _merged_in_ods(path: Path) -> dict[str, list[_Merged]]:
    """By worksheet. The library knows those of Excel's files only."""
    from lxml import etree

    merged: dict[str, list[_Merged]] = {}
    with zipfile.ZipFile(path) as package:
        source = package.read("content.xml")
    if b"number-rows-spanned" not in source:
        return merged
    root = etree.fromstring(source, etree.XMLParser(resolve_entities=False))
    for table in root.iter(f"{_ODS}table"):
        top, own = 0, merged.setdefault(table.get(f"{_ODS}name"), [])
        for row in table.iter(f"{_ODS}table-row"):
            left = 0
            for cell in row:
                if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    own.append(((top, left), (top + height - 1, left)))
                left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            top += int(row.get(f"{_ODS}number-rows-repeated", 1))
    return merged
