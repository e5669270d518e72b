"""Result tables, as Parquet and as CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from corpusmill.io.files import replacing
from corpusmill.io.formulas import disarm


def write_parquet(path: Path, table: pa.Table) -> None:
    with replacing(path) as partial:
        pq.write_table(
            table.combine_chunks(), partial, compression="zstd", write_page_checksum=True
        )


def read_parquet(path: Path) -> pa.Table:
    return pq.ParquetFile(path).read()


def write_csv(path: Path, table: pa.Table) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark, but Python's csv
    # module and base R would read that mark into the first column's name. So none is written.
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        print_csv(table, file)


def print_csv(table: pa.Table, file: TextIO) -> None:
    print_rows([table.column_names], file)
    for batch in table.to_batches(max_chunksize=50_000):
        print_rows(zip(*(column.to_pylist() for column in batch.columns), strict=True), file)


def print_rows(rows: Iterable[Sequence[object]], file: TextIO) -> None:
    # The csv module quotes only the line breaks that it ends its own lines with.
    lines = SimpleNamespace(write=lambda line: file.write(f"{line[:-2]}\n"))
    csv.writer(lines, lineterminator="\r\n").writerows(
        [disarm(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
