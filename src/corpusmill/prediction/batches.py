"""Extracts and predicts new documents, a batch on each core."""

import os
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
from corpusmill.corpus.shards import Entry, batches
from corpusmill.errors import listed
from corpusmill.evaluation.gathering import predict_new
from corpusmill.features.extraction import Extracted, Extraction, extract
from corpusmill.features.readings import join_readings
from corpusmill.garbage import collect_rarely
from corpusmill.io.hashes import hash_files
from corpusmill.models.saved.file import blaming_model
from corpusmill.models.saved.model import SavedModel
from corpusmill.preprocessing.network import join_network

T = TypeVar("T")
# The value of --edges that reads the links from the pages.
IN_PAGES = Path("links")
# Of how many documents in each batch the language is checked.
_IDENTIFIED = 1000


@dataclass(frozen=True)
class Job:
    model: SavedModel
    file: Path
    extraction: Extraction
    cores: int | None
    tell: Callable[[str], None]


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
        return extract(self.entries, Path(), self.extraction, self.cells, languages=_IDENTIFIED)

    def predict(self, model: SavedModel, file: Path) -> Predicted:
        extracted = self.extract()
        with blaming_model(file):
            return Predicted(extracted.text.readings, predict_new(model, extracted.features))


def apply_model(
    job: Job, entries: Sequence[Entry], cells: SheetCells, edges: Path | None
) -> Predicted:
    model = job.model
    files = [item for entry in entries for item in entry.items if not item.span]
    work = [
        _Batch(batch, job.extraction, cells.only([entry.id for entry in batch]))
        for batch in batches(entries, hash_files(Path(), files, {}))
    ]
    if not (edges and model.around):
        parts = list(_on_cores(_Batch.predict, work, job, model, job.file))
        tables = pa.concat_tables(part.table for part in parts)
        return Predicted(join_readings(part.readings for part in parts), tables)
    shards, table = list(_on_cores(_Batch.extract, work, job)), None if edges == IN_PAGES else edges
    placed, counts = join_network(
        shards, model.around, table, cells.urls or {}, model.inputs.averaging
    )
    if table and counts.unknown:
        job.tell(f"{counts.unknown:,} edges name unknown ids: {listed(counts.unknown_ids)}.")
    readings = join_readings(each.text.readings for each in shards)
    with blaming_model(job.file):
        return Predicted(readings, predict_new(model, placed))


def _on_cores(
    function: Callable[..., T], work: Sequence[_Batch], job: Job, *arguments: object
) -> Iterator[T]:
    cores = job.cores or joblib.cpu_count()
    processes, console = min(cores, len(work)), Console(stderr=True)
    threads = cores // processes
    is_timed = any(each.block.runs_user_code for each in job.extraction.blocks)
    if is_timed and threading.current_thread() is not threading.main_thread():
        processes = max(processes, 2)  # one would be this thread, where no feature can be timed
    with joblib.parallel_config(
        "loky", inner_max_num_threads=threads, initializer=_start_worker, initargs=(os.getpid(),)
    ):
        parallel = joblib.Parallel(processes, return_as="generator", max_nbytes=None)
        done: Iterable[T] = parallel(joblib.delayed(function)(batch, *arguments) for batch in work)
        if console.is_terminal and len(work) > 1:
            done = track(done, "predicting", total=len(work), console=console, transient=True)
        yield from done


def _start_worker(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever to hand in its batch."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    collect_rarely()
    threading.Thread(target=watch, daemon=True).start()
