"""Hashes files, and spares reading one again that is certain not to have changed.

A file's times never say that it has changed, only that it must be read to find out.
"""

import os
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from corpusmill.io.files import path_digest
from corpusmill.progress import track

# A file's size, `state_of` and digest, by its path.
Hashes = dict[str, tuple[int, int, str]]
# Some file systems keep times to two seconds, so a second change that soon leaves no mark.
_COARSEST_TIME = 2 * 10**9


def state_of(status: os.stat_result) -> int:
    """Any write, copy or replacement changes it: a program cannot set back the time of change."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def settled_state(status: os.stat_result, now: int) -> int:
    """0 for a file that has only just changed, and so may again without a mark."""
    return state_of(status) if status.st_ctime_ns < now - _COARSEST_TIME else 0


def hash_paths(names: Iterable[str], known: Hashes) -> Hashes:
    """Files of any size. One that is missing is left out."""
    return _hash(names, known, lambda path, _: path_digest(Path(path)))


def checksum_paths(names: Iterable[str], known: Hashes) -> Hashes:
    """As `hash_paths`, with CRC-32. That shows damage, and is several times as fast."""
    return _hash(names, known, _checksum)


def _checksum(path: str, status: os.stat_result) -> str:
    checksum = 0
    with Path(path).open("rb") as file:
        for piece in iter(partial(file.read, 1 << 18), b""):
            checksum = zlib.crc32(piece, checksum)
    return f"{status.st_size}-{checksum}"


def _hash(
    names: Iterable[str], known: Hashes, digest_of: Callable[[str, os.stat_result], str]
) -> Hashes:
    hashes, now = {}, time.time_ns()
    for name in track(names, "file"):
        with suppress(OSError):
            status, before = Path(name).stat(), known.get(name)
            if (state := settled_state(status, now)) and before and before[1] == state:
                hashes[name] = before
            else:
                hashes[name] = (status.st_size, state, digest_of(name, status))
    return hashes
