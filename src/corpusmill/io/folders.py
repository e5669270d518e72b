"""Lists the files below a folder. Links are followed, and each real file is listed once."""

import heapq
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from corpusmill.errors import UserError
from corpusmill.io.items import id_of
from corpusmill.io.skipping import is_hidden, reasons_to_skip

_OWN = "one of the study's own files"


class _Folder(NamedTuple):
    """A way to a folder. Of several, the one that sorts first gives its files their ids."""

    is_hidden: bool
    links: int
    # From the root, and from the top of the file system without links. Both end in a slash.
    path: str
    real: str


def list_files(root: Path, own: Collection[Path]) -> tuple[list[str], dict[str, str]]:
    """The paths that may be documents, and why each other file is not. `own` are the study's."""
    excluded = {os.path.realpath(path) for path in own}
    plain: dict[str, str] = {}  # each file's path, by its real one
    linked: dict[str, str] = {}  # each link's real file, by its path
    for folder, entries in _walk(root, excluded):
        for entry in entries:
            if entry.is_symlink() and os.path.exists(entry.path):  # noqa: PTH110 (never raises)
                linked[folder.path + entry.name] = os.path.realpath(entry.path)
            else:
                plain[folder.real + entry.name] = folder.path + entry.name
    reasons = reasons_to_skip([*plain.values(), *linked])
    reasons |= {plain[real]: _OWN for real in excluded & plain.keys()}
    for path, real in sorted(linked.items()):
        if real in excluded:
            reasons[path] = _OWN
        elif real in plain and plain[real] not in reasons:
            reasons.setdefault(path, f"a link to the same file as {id_of(plain[real])}")
        elif path not in reasons:
            plain[real] = path
    return [path for path in plain.values() if path not in reasons], reasons


def _walk(root: Path, excluded: set[str]) -> Iterator[tuple[_Folder, list[os.DirEntry[str]]]]:
    """Each real folder once, with its files."""
    waiting, seen = [_Folder(False, 0, "", _real_folder(root))], set()
    while waiting:
        folder = heapq.heappop(waiting)
        if folder.real in seen:
            continue
        seen.add(folder.real)
        files = []
        for entry in _entries(root / folder.path):
            if not _is_folder(entry):
                files.append(entry)
            elif (real := _real_folder(entry.path))[:-1] not in excluded:
                hidden, links = folder.is_hidden or is_hidden(entry.name), entry.is_symlink()
                path = f"{folder.path}{entry.name}/"
                heapq.heappush(waiting, _Folder(hidden, folder.links + links, path, real))
        yield folder, files


def _real_folder(path: Path | str) -> str:
    return os.path.realpath(path).rstrip("/") + "/"


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError as error:
        raise UserError(
            f"Cannot open the folder {folder}: {error.strerror}.\n"
            "Make it readable, or move it out of the documents' folder."
        ) from None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False
