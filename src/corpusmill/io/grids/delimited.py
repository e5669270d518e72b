"""CSV and its kin, as spreadsheets, R, scripts and chat programs write them."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path

from corpusmill.errors import UserError
from corpusmill.io.formulas import DISARMED, restore
from corpusmill.io.grids.grid import Grid, Rows

# Between these, scripts mostly write a text as it is, with any quotation marks that it has.
_OFTEN_UNQUOTED = "\t|"
_FENCED = re.compile(rb'(?:[^\n"]*\n){0,5}?```\w*\s*?\n(.*?\n)```\s*?(\n|\Z)', re.DOTALL)
_LINE = re.compile(rb"[^\r\n]+")
_QUOTED = r'"(?:[^"]++|"")*+"'


def delimited_grids(path: Path, text: bytes) -> list[Grid]:
    """`text` is in UTF-8, here and below."""
    text = fenced[1] if (fenced := _FENCED.match(text)) else text
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    settled = cache(partial(_settle_quoting, path, text))
    has_disarmed = bool(DISARMED.search(text))

    def rows(separator: str) -> Rows:
        source, is_quoted = settled(separator)
        number = 0
        try:
            for number, row in enumerate(_read(source, separator, is_quoted), 1):  # noqa: B007
                yield list(map(restore, row)) if has_disarmed else row
        except csv.Error:
            raise UserError(
                f"{path}, row {number + 1}: a quotation mark is out of place or never closed.\n"
                'Put quotes around the whole cell, and double each one inside it: "a ""b"" c".'
            ) from None

    def glance(separator: str) -> Rows:
        return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)

    return [Grid(partial(rows, each), each == ",", partial(glance, each)) for each in ",;\t|"]


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _read(text: bytes, separator: str, is_quoted: bool = True) -> Rows:
    if is_quoted:
        return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    return csv.reader(_lines(text), delimiter=separator, quoting=csv.QUOTE_NONE)


def _settle_quoting(path: Path, text: bytes, separator: str) -> tuple[bytes, bool]:
    """The text with any quoting made standard, and whether quotation marks enclose cells in it."""
    if b'"' not in text:
        return text, True
    mark = re.escape(separator)
    is_from_r = re.match(rf'"[^"\r\n]*"({mark}"[^"\r\n]*")+\r?\n'.encode(), text)
    if b'\\"' in text and not _is_well_quoted(text, separator):
        doubled = text.replace(b'\\"', b'""')
        text = doubled if _is_well_quoted(doubled, separator) else text
    if is_from_r:
        return _from_r(text, separator), True
    if separator in _OFTEN_UNQUOTED and not _is_well_quoted(text, separator):
        return text, False
    if _is_even(text, separator):
        if separator in _OFTEN_UNQUOTED and _has_bare_quote(text, mark):
            return text, False
        _check_no_row_swallowed(path, text, separator)
        if separator in _OFTEN_UNQUOTED:  # nor may two marks make one cell of several
            return text, _is_well_filled(text, separator)
    return text, True


def _from_r(text: bytes, separator: str) -> bytes:
    """R quotes every string, leaves a missing value bare, and may give its row names no title."""
    mark = re.escape(separator)
    header, first = [*islice(csv.reader(_lines(text), delimiter=separator), 2), []][:2]
    if len(first) == len(header) + 1 and first[-1]:
        text = f'""{separator}'.encode() + text
    missing = re.compile(rf"({_QUOTED})|(?<![^{mark}\n])NA(?![^{mark}\r\n])".encode())
    return missing.sub(lambda found: found[1] or b"", text) if b"NA" in text else text


def _is_well_quoted(text: bytes, separator: str) -> bool:
    try:
        for _ in _read(text, separator):
            pass
    except csv.Error:
        return False
    return True


def _is_even(text: bytes, separator: str) -> bool:
    """Whether the lines would make a table if quotation marks meant nothing, titles aside."""
    counts = (line[0].count(separator.encode()) for line in _LINE.finditer(text))
    width = next(filter(None, counts), 0)
    return bool(width) and all(count == width for count in counts)


def _is_well_filled(text: bytes, separator: str) -> bool:
    widths = (len(row) for row in _read(text, separator) if row)
    width = next((each for each in widths if each > 1), 0)
    return all(each == width for each in widths)


def _has_bare_quote(text: bytes, mark: str) -> bool:
    """Whether a cell has a quotation mark but no quotes around it, as no spreadsheet leaves one."""
    cells = re.finditer(rf" *{_QUOTED}|([^{mark}\r\n]+)".encode(), text)
    return any(cell[1] and b'"' in cell[1] for cell in cells)


def _check_no_row_swallowed(path: Path, text: bytes, separator: str) -> None:
    # With commas, a cell of two or three lines may have that many of them by chance.
    fewest = 2 if separator in _OFTEN_UNQUOTED else 4
    try:
        for number, row in enumerate(_read(text, separator), 1):
            if (count := len(_LINE.findall(separator.join(row).encode()))) >= fewest:
                raise UserError(
                    f"{path}, row {number}: a quotation mark opens a cell that takes in the next "
                    f"{count - 1:,} line{'s' * (count > 2)}, which could be rows of their own.\nIf "
                    "they are, remove that mark. If not, save the table as .xlsx or .jsonl."
                )
    except csv.Error:  # reading the rows will say where
        return
