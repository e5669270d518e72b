"""Hashes files, so that one that was copied or touched, but not changed, is not read again."""

import os
from collections.abc import Sequence
from pathlib import Path

from corpusmill.corpus.items import Item, Unreadable, digest, read_file

# A file's size, times of modification and change, and digest, by its path.
Hashes = dict[str, tuple[int, int, int, str]]


def hash_files(root: Path, items: Sequence[Item], known: Hashes) -> Hashes:
    """Hash each file whose size or times have changed. One that cannot be read has no digest."""
    hashes, folder = {}, f"{root}/"
    for path in [item.path for item in items if item.path]:
        whole = path if path[0] == "/" else folder + path
        try:
            status, before = os.stat(whole), known.get(path)  # noqa: PTH116 (see read_file)
            state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if before and before[:3] == state:
                hashes[path] = before
            else:
                hashes[path] = (*state, digest(read_file(whole, status)))
        except (OSError, Unreadable):
            continue  # extraction meets the same fault, and reports it
    return hashes
