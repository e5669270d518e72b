"""Extracts and predicts new documents, a batch on each core."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.cores import count_cores, on_cores
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.listing import Entries
from corpusmill.corpus.shards import batches
from corpusmill.errors import listed
from corpusmill.evaluation.gathering import predict_new
from corpusmill.features.extraction import Extracted, Extraction, extract
from corpusmill.features.readings import join_readings
from corpusmill.models.saved.file import blaming_model
from corpusmill.models.saved.model import SavedModel
from corpusmill.preprocessing.network import join_network
from corpusmill.progress import track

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

    @property
    def may_fork(self) -> bool:
        return all(each.block.may_fork(each.typed()) for each in self.extraction.blocks)


@dataclass(frozen=True)
class Predicted:
    # Of every document; the predictions are of the readable ones.
    readings: Column
    table: pa.Table


@dataclass(frozen=True)
class _Batch:
    entries: Entries
    extraction: Extraction
    cells: SheetCells

    def extract(self) -> Extracted:
        return extract(self.entries, Path(), self.extraction, self.cells, languages=_IDENTIFIED)

    def predict(self, model: SavedModel, file: Path) -> Predicted:
        extracted = self.extract()
        with blaming_model(file):
            return Predicted(extracted.text.readings, predict_new(model, extracted.features))


def apply_model(job: Job, entries: Entries, cells: SheetCells, edges: Path | None) -> Predicted:
    model = job.model
    # A worker that is not forked loads its own libraries and encoder, so it must have more to do.
    cores = (job.cores or count_cores()) if job.may_fork else 2
    cut = map(entries.take, batches(entries, Path(), cores))
    work = [_Batch(x.with_columns(), job.extraction, cells.only(x.ids.to_pylist())) for x in cut]
    if not (edges and model.around):
        parts = list(_on_cores(partial(_Batch.predict, model=model, file=job.file), work, job))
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


def _on_cores(function: Callable[[_Batch], T], work: Sequence[_Batch], job: Job) -> Iterator[T]:
    cores, blocks = job.cores or count_cores(), [each.block for each in job.extraction.blocks]
    processes, is_timed = min(cores, len(work)), any(each.runs_user_code for each in blocks)
    threads = cores // processes
    if is_timed and threading.current_thread() is not threading.main_thread():
        processes = max(processes, 2)  # one would be this thread, where no feature can be timed
    done = on_cores(function, work, processes, threads, may_fork=job.may_fork)
    return track(done, "batch", len(work))
