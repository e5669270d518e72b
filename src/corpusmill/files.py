"""Atomic writes, typed JSON, and what to expect of a packed file."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")
# What reading a damaged file raises. A zip's flipped flag can ask for a password: RuntimeError.
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
)
ALWAYS_UNPACKED, MOST_GROWTH = 100_000_000, 50


def room_to_unpack(path: Path) -> int:
    """The most bytes that a packed table or model may hold."""
    return max(ALWAYS_UNPACKED, MOST_GROWTH * path.stat().st_size)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary name to write to. The file takes its real name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def write_json(path: Path, value: object, kind: Any = None) -> None:
    write_text(path, adapter(kind or type(value)).dump_json(value, indent=2).decode() + "\n")


def update_json(path: Path, value: object, kind: Any = None) -> None:
    """Write only if the content differs, since a file's time is what makes jobs rerun."""
    content = adapter(kind or type(value)).dump_json(value)
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as partial:
            partial.write_bytes(content)


def read_json(path: Path, kind: type[T]) -> T:
    return adapter(kind).validate_json(path.read_bytes())
