"""Gives each document's file its digest, and reads only those that may have changed."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, IntArray
from corpusmill.corpus.listing import Entries
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.io.files import DAMAGE
from corpusmill.io.hashes import settled_state
from corpusmill.io.items import Unreadable, digest, read_file
from corpusmill.progress import track


@dataclass(frozen=True)
class _Noted:
    paths: Column
    states: IntArray
    digests: Column


def with_digests(entries: Entries, root: Path, notes: Path) -> Entries:
    """`notes` keeps them from run to run. A file that cannot be read is extraction's to report."""
    if not (names := entries.items.paths):
        return entries
    paths, folder, now = pa.array(names, pa.large_string()), f"{root}/", time.time_ns()
    files = [name if name[0] == "/" else folder + name for name in names]
    states = np.array([_state(file, now) for file in track(files, "file")], dtype=np.int64)
    digests = _recall(notes, paths, states)
    if len(unknown := np.flatnonzero(digests.is_null())):
        read = [_digest(files[row]) for row in track(unknown.tolist(), "file")]
        digests = pc.replace_with_mask(digests, digests.is_null(), pa.array(read, digests.type))
        write_bundle(notes, _Noted(paths, states, digests))
    has_file = entries.items.column("path").is_valid()
    blank = pa.repeat(pa.scalar("", digests.type), len(has_file))
    return entries.with_columns(digest=pc.replace_with_mask(blank, has_file, digests.fill_null("")))


def _recall(notes: Path, paths: Column, states: IntArray) -> Column:
    """The digest of each file that is certain to be as it was, and else null."""
    with suppress(*DAMAGE, KeyError):
        noted = read_bundle(notes, _Noted)
        if paths.equals(noted.paths):
            rows = np.arange(len(paths))
        else:
            rows = pc.index_in(paths, noted.paths).fill_null(-1).to_numpy()
        is_same = (rows >= 0) & (states != 0) & (noted.states[rows] == states)
        return noted.digests.take(pa.array(rows, mask=~is_same))
    return pa.nulls(len(paths), pa.large_string())


def _state(file: str, now: int) -> int:
    try:
        return settled_state(os.stat(file), now)  # noqa: PTH116 (see read_file)
    except OSError:
        return 0


def _digest(file: str) -> str | None:
    try:
        return digest(read_file(file))
    except (OSError, Unreadable):
        return None
