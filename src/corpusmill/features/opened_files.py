"""Notes the files that a Python feature reads or imports, so that editing one reruns it."""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from corpusmill.files import file_digest

# Each file's digest when it was first opened. None for one that the code writes itself.
_opened: dict[str, str | None] = {}
_is_watching = ContextVar("is_watching", default=False)
# Libraries and the system's own files.
_NOT_THE_USERS = tuple(
    f"{folder}/"
    for folder in (
        *(Path(os.__file__).parent, Path(__file__).parents[1]),
        *(*site.getsitepackages(), site.getusersitepackages(), "/dev", "/proc", "/sys"),
    )
)


@contextmanager
def watching() -> Iterator[None]:
    """Around a call of the user's code."""
    _install()
    token = _is_watching.set(True)
    try:
        yield
    finally:
        _is_watching.reset(token)


def opened_files() -> dict[str, str]:
    """Their digests. A path within the study starts from there, since a study may be moved."""
    here = f"{Path.cwd()}/"
    return {name.removeprefix(here): each for name, each in _opened.items() if each is not None}


@cache
def _install() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _is_watching.get() or isinstance(arguments[0], int):
        return
    name = str(Path(os.fsdecode(arguments[0])).absolute())
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _opened[name] = None
        return
    with suppress(ValueError):  # an import opens only the bytecode, if there is any
        name = source_from_cache(name)
    if name not in _opened and not name.startswith(_NOT_THE_USERS):
        _opened[name] = None  # first, since hashing it opens it again
        _opened[name] = file_digest(Path(name))
