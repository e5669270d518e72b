"""Tells a table file's format, and unpacks it."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO, Any

import numpy as np
import pyarrow as pa

from corpusmill.errors import UserError, listed
from corpusmill.io.decoding import LEAVES_ASCII, decode
from corpusmill.io.files import ALWAYS_UNPACKED, DAMAGE, MOST_GROWTH, room_to_unpack
from corpusmill.io.grids import surveys, workbooks
from corpusmill.io.grids.delimited import delimited_grids
from corpusmill.io.grids.grid import Grid
from corpusmill.io.grids.json_tables import json_grids, record_grid

_JSON = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".parquet"),
    *(*_JSON, *workbooks.SUFFIXES, *surveys.SUFFIXES),
)
_PACKED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def is_table(path: Path) -> bool:
    """A zip file is one if its name says so, or if it holds a table and at most a README."""
    if path.is_dir():
        return False
    if _suffix(path.name) in TABLE_SUFFIXES:
        return True
    with suppress(*DAMAGE):
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = _names_in(archive)
            return len(names) == 1 and _suffix(names[0]) in TABLE_SUFFIXES
    return False


def _suffix(name: str) -> str:
    path = PurePath(name.lower())
    return path.with_suffix("").suffix if path.suffix in (*_PACKED, ".zip") else path.suffix


def _names_in(archive: zipfile.ZipFile) -> list[str]:
    others = (".", "readme", "licen")
    files = (each.filename for each in archive.infolist() if not each.is_dir())
    return [name for name in files if not PurePath(name).name.lower().startswith(others)]


def read_grids(path: Path, encoding: str | None = None) -> list[Grid]:
    """`encoding` is for a text file that does not say its own."""
    try:
        suffix, content = _unpacked(path)
        if suffix in workbooks.SUFFIXES:
            return workbooks.workbook_grids(path, content, suffix)
        if suffix in surveys.SUFFIXES:
            return surveys.survey_grids(content, suffix)
        if suffix == ".parquet":
            return _parquet(path, content)
        content, encoding, is_guess = _as_utf8(content, encoding)
        grids = (json_grids if suffix in _JSON else delimited_grids)(path, content)
        return [replace(grid, encoding=encoding, is_guess=is_guess) for grid in grids]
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


def _as_utf8(content: bytes, assumed: str | None) -> tuple[bytes, str, bool]:
    """As `decode`, for a table that may be huge: one emoji makes a `str` four times the size."""
    ends = pa.py_buffer(np.array([0, len(content)], dtype=np.int64))
    with suppress(pa.ArrowInvalid):
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(content)).validate(full=True)
        if LEAVES_ASCII not in content:
            return content.removeprefix(codecs.BOM_UTF8), "utf-8", False
    text, encoding, is_guess = decode(content, assumed=assumed)
    return text.encode(), encoding, is_guess


def _unpacked(path: Path) -> tuple[str, bytes]:
    """The table's own suffix, and its bytes."""
    if (packing := path.suffix.lower()) in _PACKED:
        with _PACKED[packing](path) as file:
            return _suffix(path.name), _read_within_limit(path, file)
    if packing != ".zip":
        return packing, path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        if len(names := _names_in(archive)) != 1:
            raise UserError(
                f"{path} holds {listed(names) or 'nothing'}, and not one table.\n"
                "Unpack it, and give the table's path."
            )
        with archive.open(names[0]) as file:
            return _suffix(names[0]), _read_within_limit(path, file)


def _read_within_limit(path: Path, file: IO[bytes]) -> bytes:
    if len(content := file.read(ALWAYS_UNPACKED)) < ALWAYS_UNPACKED:
        return content
    _check_growth(path, file.seek(room_to_unpack(path) + 1))  # which keeps nothing in memory
    file.seek(0)
    return file.read()


def _check_growth(path: Path, unpacked: int) -> None:
    if unpacked > room_to_unpack(path):
        raise UserError(
            f"{path} unpacks to more than {MOST_GROWTH} times its size, which is the limit for a "
            "table.\nIf that is right, save it as plain CSV."
        )


def _parquet(path: Path, content: bytes) -> list[Grid]:
    import pyarrow.parquet as pq  # slow to load, and seldom needed at start-up

    file = pq.ParquetFile(io.BytesIO(content), page_checksum_verification=True)
    about = file.metadata
    stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    # A value that repeats is stored once, but takes a pointer of 8 bytes in every row.
    _check_growth(path, max(stored, 8 * about.num_rows))
    return [
        record_grid(
            lambda: (row for batch in file.iter_batches(10_000) for row in batch.to_pylist())
        )
    ]
