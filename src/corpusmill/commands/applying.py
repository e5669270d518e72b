"""Extracts and predicts new documents, a batch on each core."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import joblib
import pyarrow as pa
from rich.console import Console
from rich.progress import track

from corpusmill.arrays import Column
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.hashes import hash_files
from corpusmill.corpus.shards import Entry, batches
from corpusmill.errors import listed
from corpusmill.evaluate.gathering import predict_new
from corpusmill.features.extraction import Extracted, Extraction, extract
from corpusmill.features.readings import join_readings
from corpusmill.models.saved.file import blaming_model
from corpusmill.models.saved.model import SavedModel
from corpusmill.prepare.network import join_network
from corpusmill.terminal import printable

T = TypeVar("T")
# The value of --edges that reads the links from the pages.
IN_PAGES = Path("links")


@dataclass(frozen=True)
class Predicted:
    # Of every document; the predictions are of the readable ones.
    readings: Column
    table: pa.Table


@dataclass(frozen=True)
class _Batch:
    entries: list[Entry]
    extraction: Extraction
    cells: SheetCells

    def extract(self) -> Extracted:
        return extract(self.entries, Path(), self.extraction, self.cells)

    def predict(self, model: SavedModel, file: Path) -> Predicted:
        extracted = self.extract()
        with blaming_model(file):
            return Predicted(extracted.text.readings, predict_new([model], extracted.features))


def apply_model(
    model: SavedModel,
    file: Path,
    entries: Sequence[Entry],
    extraction: Extraction,
    cells: SheetCells,
    edges: Path | None,
    cores: int | None,
) -> Predicted:
    files = [item for entry in entries for item in entry.items if not item.span]
    work = [
        _Batch(batch, extraction, cells.only([entry.id for entry in batch]))
        for batch in batches(entries, hash_files(Path(), files, {}))
    ]
    if not (edges and model.around):
        parts = list(_on_cores(_Batch.predict, work, cores, model, file))
        tables = pa.concat_tables(part.table for part in parts)
        return Predicted(join_readings(part.readings for part in parts), tables)
    shards, table = (
        list(_on_cores(_Batch.extract, work, cores)),
        None if edges == IN_PAGES else edges,
    )
    placed, counts = join_network(
        shards, model.around, table, cells.urls or {}, model.inputs.averaging
    )
    if table and counts.unknown:
        examples = printable(listed(counts.unknown_ids))
        print(f"{counts.unknown:,} edges name unknown ids: {examples}.", file=sys.stderr)
    readings = join_readings(each.text.readings for each in shards)
    with blaming_model(file):
        return Predicted(readings, predict_new([model], placed))


def _on_cores(
    function: Callable[..., T], work: Sequence[_Batch], cores: int | None, *arguments: object
) -> Iterator[T]:
    cores = cores or joblib.cpu_count()
    processes, console = min(cores, len(work)), Console(stderr=True)
    with joblib.parallel_config(
        "loky",
        inner_max_num_threads=cores // processes,
        initializer=_end_with,
        initargs=(os.getpid(),),
    ):
        parallel = joblib.Parallel(processes, return_as="generator", max_nbytes=None)
        done: Iterable[T] = parallel(joblib.delayed(function)(batch, *arguments) for batch in work)
        yield from track(
            done,
            "predicting",
            total=len(work),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )


def _end_with(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever to hand in its batch."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
