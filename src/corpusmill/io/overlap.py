"""The check, made by every command that writes, that no output lands on an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from corpusmill.errors import UserError


def check_apart(outputs: Iterable[Path], inputs: Iterable[Path], fix: str) -> None:
    """Refuse an input that is an output or lies in one, through whatever links or letter case."""
    written = {identity: output for output in outputs for identity in _identities(output)}
    if not written:
        return
    has_folders = any(map(Path.is_dir, written.values()))
    for given in inputs:
        # A link is lost with the folder that it stands in, and its file with the one that it is in.
        ends = [given.parent.resolve() / given.name, Path(os.path.realpath(given))] * has_folders
        for place in (given, *(parent for end in ends for parent in end.parents)):
            if output := next(filter(None, map(written.get, _identities(place))), None):
                where = "over it" if place is given else f"in {output}"
                raise UserError(
                    f"{given} is one of the inputs, but corpusmill would write {where}.\n{fix}"
                )


def _identities(path: Path) -> Iterator[tuple[int, int]]:
    with suppress(OSError):
        status = path.stat()
        yield status.st_dev, status.st_ino
