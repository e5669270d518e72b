"""Result tables, as Parquet and as CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpusmill.arrays import Column, offsets
from corpusmill.io.files import replacing
from corpusmill.io.formulas import disarm
from corpusmill.progress import track

_PARQUET = {"compression": "zstd", "write_page_checksum": True}
_ROWS_IN_GROUP, _ROWS_AT_ONCE = 250_000, 50_000


def write_parquet(path: Path, table: pa.Table) -> None:
    with replacing(path) as partial:
        pq.write_table(table.combine_chunks(), partial, **_PARQUET)


def write_by_id(path: Path, parts: Sequence[pa.Table]) -> None:
    """Write the rows of tables that have one schema, in order of id, without a copy of them all."""
    order = pc.sort_indices(
        pa.chunked_array([x for each in parts for x in each["id"].chunks], pa.string())
    )
    rows, starts = order.to_numpy().astype(int), offsets(list(map(len, parts)))
    with replacing(path) as partial, pq.ParquetWriter(partial, parts[0].schema, **_PARQUET) as file:
        for wanted in track(np.array_split(rows, len(rows) // _ROWS_IN_GROUP + 1), "row group"):
            cut = np.split(in_order := np.sort(wanted), in_order.searchsorted(starts[1:-1]))
            taken = (x.take(own - start) for x, own, start in zip(parts, cut, starts, strict=False))
            file.write_table(
                pa.concat_tables(taken).take(in_order.searchsorted(wanted)).combine_chunks()
            )


def read_parquet(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    return pq.ParquetFile(path).read(columns)


def write_csv(path: Path, table: pa.Table) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark, but Python's csv
    # module and base R would read that mark into the first column's name. So none is written.
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        print_csv(table, file)


def print_csv(table: pa.Table, file: TextIO) -> None:
    print_rows([table.column_names], file)
    for batch in track(table.to_batches(max_chunksize=_ROWS_AT_ONCE), "batch of rows"):
        lines = pc.binary_join_element_wise(*map(_as_cells, batch.columns), ",")
        file.write("\n".join([*lines.to_pylist(), ""]))


def _as_cells(column: Column) -> Column:
    """As `print_rows` writes them. It is slow, so it is given only those that Arrow might not."""
    texts, is_odd = pa.nulls(len(column), pa.string()), column.is_valid()
    if pa.types.is_floating(column.type):
        sizes = np.abs(column.cast(pa.float64()).to_numpy(zero_copy_only=False))
        is_usual = (sizes >= 1e-4) & (sizes < 1e9) & (sizes != sizes.round())
        texts, is_odd = column.cast(pa.string()), pc.and_not(is_odd, is_usual)
    elif column.type in (pa.string(), pa.large_string()):
        texts = column.cast(pa.string())
        is_odd = pc.match_substring_regex(texts, r'^[^\pL\pN]|[",\r\n]').fill_null(False)
    written: list[str] = []
    print_rows(zip(column.filter(is_odd).to_pylist()), SimpleNamespace(write=written.append))
    odd = pa.array([line[:-1] for line in written], pa.string())
    return pc.replace_with_mask(texts, is_odd, odd).fill_null("")


def print_rows(rows: Iterable[Sequence[object]], file: TextIO | SimpleNamespace) -> None:
    # The csv module quotes only the line breaks that it ends its own lines with.
    lines = SimpleNamespace(write=lambda line: file.write(f"{line[:-2]}\n"))
    csv.writer(lines, lineterminator="\r\n").writerows(
        [disarm(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
