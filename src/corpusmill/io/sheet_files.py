"""Reads the rows of a table file as text, whatever saved it."""

import csv
import datetime
import gzip
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from corpusmill.errors import UserError
from corpusmill.io.decoding import decode
from corpusmill.io.files import ALWAYS_UNPACKED, DAMAGE, MOST_GROWTH, room_to_unpack
from corpusmill.io.formulas import restore
from corpusmill.io.workbooks import read_worksheets

Rows = Iterator[list[str]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a worksheet, or a text file under one separator."""

    rows: Callable[[], Rows]
    # Whether 1.234 is sure to mean a little over one.
    point_is_decimal: bool


def is_table(path: Path) -> bool:
    return _suffix(path) in TABLE_SUFFIXES and not path.is_dir()


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _text_of(path: Path) -> str:
    if path.suffix.lower() != ".gz":
        return decode(path.read_bytes())
    with gzip.open(path) as file:
        if len(content := file.read(ALWAYS_UNPACKED)) < ALWAYS_UNPACKED:
            return decode(content)
        _check_growth(path, file.seek(room_to_unpack(path) + 1))  # which keeps nothing in memory
        file.seek(0)
        return decode(file.read())


def _check_growth(path: Path, unpacked: int) -> None:
    if unpacked > room_to_unpack(path):
        raise UserError(
            f"{path} unpacks to more than {MOST_GROWTH} times its size, which is the limit for a "
            "table.\nIf that is right, save it as plain CSV."
        )


def read_grids(path: Path) -> list[Grid]:
    try:
        return _READERS.get(_suffix(path), _delimited)(path)
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror or error}.\nCheck the path."
        ) from None
    except MemoryError:
        raise UserError(
            f"{path} does not fit in memory.\nGive the run more, or keep only the columns in use."
        ) from None
    except DAMAGE as error:
        cause = " ".join(str(error).split())
        raise UserError(
            f"{path} cannot be read as a {path.suffix} file; it may be damaged ({cause}).\n"
            "Save it again, or as CSV."
        ) from None


def _delimited(path: Path) -> list[Grid]:
    text = _text_of(path)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))

    def rows(separator: str) -> Rows:
        lines = io.StringIO(text, newline="")
        number = 0
        try:
            if separator == "\t" and not _quoted_throughout(text):
                reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
            else:
                reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            for row in reader:
                number += 1
                yield [restore(cell) for cell in row]
        except csv.Error:
            raise UserError(
                f"{path}, row {number + 1}: a quotation mark is out of place or never closed.\n"
                'Put quotes around the whole cell, and double each one inside it: "a ""b"" c".'
            ) from None

    return [Grid(partial(rows, separator), separator == ",") for separator in ",;\t|"]


def _quoted_throughout(text: str) -> bool:
    """Spreadsheets quote cells in a tab-separated file; most scripts write quotes as they are."""
    try:
        for _ in csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _workbook(path: Path) -> list[Grid]:
    def rows(cells: list[list[Any]]) -> Rows:
        return ([restore(_as_text(cell)) for cell in row] for row in cells)

    return [Grid(partial(rows, cells), True) for cells in read_worksheets(path)]


def _json_lines(path: Path) -> list[Grid]:
    records = []
    for number, line in enumerate(re.split(r"\r?\n", _text_of(path)), start=1):
        try:
            record = json.loads(line.strip() or "{}", parse_float=str)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise UserError(f"{path}, line {number} is not a JSON object.\nWrite one on each line.")
        records.append(record)
    return _records(dict.fromkeys(name for record in records for name in record), records)


def _parquet(path: Path) -> list[Grid]:
    import pyarrow.parquet as pq  # slow to load, and seldom needed at start-up

    file = pq.ParquetFile(path, page_checksum_verification=True)
    about = file.metadata
    stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    # A value that repeats is stored once, but takes a pointer of 8 bytes in every row.
    _check_growth(path, max(stored, 8 * about.num_rows))
    table = file.read()
    return _records(table.column_names, table.to_pylist())


def _records(names: Iterable[str], records: Sequence[Mapping[str, Any]]) -> list[Grid]:
    def rows() -> Rows:
        yield list(names)
        for record in records:
            yield [_as_text(record.get(name)) for name in names]

    return [Grid(rows, True)]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, list):
        return "|".join(map(_as_text, value)) if value else "[]"
    if isinstance(value, bytes):
        return decode(value)
    # Half of a character, which JSON allows and a cut-off post often ends in, becomes "?".
    return "" if value is None else str(value).encode(errors="replace").decode()


_READERS: dict[str, Callable[[Path], list[Grid]]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
    **dict.fromkeys((".jsonl", ".ndjson"), _json_lines),
    ".parquet": _parquet,
}
TABLE_SUFFIXES = (".csv", ".tsv", *_READERS)
