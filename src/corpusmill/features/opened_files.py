"""Notes the files and folders that a Python feature looks at, so that changing one reruns it."""

import os
import site
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from corpusmill.io.files import path_digest

# Each file's digest when it was first opened. None for one that the code writes itself.
_opened: dict[str, str | None] = {}
_stat = os.stat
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
    """Note what is opened, listed or looked for while the user's code runs."""
    _install()
    token = _is_watching.set(True)
    os.stat = _noting_stat  # asking whether a file exists is the one look that raises no event
    try:
        yield
    finally:
        os.stat = _stat
        _is_watching.reset(token)


def opened_files() -> dict[str, str]:
    """Their digests. A path within the study starts from there, since a study may be moved."""
    here = f"{Path.cwd()}/"
    return {name.removeprefix(here): each for name, each in _opened.items() if each is not None}


@cache
def _install() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        _note(arguments[0], is_written=bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
    # An import lists every folder on Python's path, whatever else is in it.
    elif (
        event in ("os.listdir", "os.scandir")
        and "importlib" not in sys._getframe(1).f_code.co_filename
    ):
        _note(arguments[0] or ".")


def _noting_stat(path: Any, **options: Any) -> os.stat_result:
    try:
        status = _stat(path, **options)
    except FileNotFoundError:
        _note(path)
        raise
    if stat.S_ISREG(status.st_mode):
        _note(path)
    return status


def _note(path: Any, *, is_written: bool = False) -> None:
    if not _is_watching.get() or isinstance(path, int):
        return
    name = str(Path(os.fsdecode(path)).absolute())
    if is_written:
        _opened[name] = None
        return
    with suppress(ValueError):  # an import opens only the bytecode, if there is any
        name = source_from_cache(name)
    if name not in _opened and not f"{name}/".startswith(_NOT_THE_USERS):
        _opened[name] = None  # first, since hashing it opens it again
        _opened[name] = path_digest(Path(name))
