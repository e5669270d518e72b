"""Hashes files, and spares reading one again that is certain not to have changed.

A file's times never say that it has changed, only that it must be read to find out.
"""

import os
import time
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from corpusmill.io.files import path_digest
from corpusmill.io.items import Unreadable, digest, read_file
from corpusmill.progress import track

# A file's size, `state_of` and digest, by its path.
Hashes = dict[str, tuple[int, int, str]]
# Some file systems keep times to two seconds, so a second change that soon leaves no mark.
_COARSEST_TIME = 2 * 10**9


def state_of(status: os.stat_result) -> int:
    """Any write, copy or replacement changes it: a program cannot set back the time of change."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def hash_files(root: Path, names: Iterable[str], known: Hashes) -> Hashes:
    """The documents' files. One that cannot be read is left out, for extraction to report."""
    return _hash(names, f"{root}/", known, lambda path, status: digest(read_file(path, status)))


def hash_paths(names: Iterable[str], known: Hashes) -> Hashes:
    """Files of any size. One that is missing is left out."""
    return _hash(names, "", known, lambda path, _: path_digest(Path(path)))


def checksum_paths(names: Iterable[str], known: Hashes) -> Hashes:
    """As `hash_paths`, with CRC-32. That shows damage, and is several times as fast."""
    return _hash(names, "", known, _checksum)


def _checksum(path: str, status: os.stat_result) -> str:
    checksum = 0
    with Path(path).open("rb") as file:
        for piece in iter(partial(file.read, 1 << 18), b""):
            checksum = zlib.crc32(piece, checksum)
    return f"{status.st_size}-{checksum}"


def _hash(
    names: Iterable[str],
    folder: str,
    known: Hashes,
    digest_of: Callable[[str, os.stat_result], str],
) -> Hashes:
    hashes, settled = {}, time.time_ns() - _COARSEST_TIME
    for name in track(names, "file"):
        path = name if name[0] == "/" else folder + name
        try:
            status, before = os.stat(path), known.get(name)  # noqa: PTH116 (see read_file)
            state = state_of(status) if status.st_ctime_ns < settled else 0
            if state and before and before[1] == state:
                hashes[name] = before
            else:
                hashes[name] = (status.st_size, state, digest_of(path, status))
        except (OSError, Unreadable):
            continue
    return hashes
