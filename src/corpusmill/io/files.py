"""Atomic writes, typed JSON, and what to expect of a packed file."""

import hashlib
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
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
PARTIAL = ".corpusmill-partial"
ALWAYS_UNPACKED, MOST_GROWTH = 100_000_000, 50


def room_to_unpack(path: Path) -> int:
    """The most bytes that a packed table or model may hold."""
    return max(ALWAYS_UNPACKED, MOST_GROWTH * path.stat().st_size)


def file_digest(path: Path) -> str:
    """SHA-256, or nothing if there is no file to read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def path_digest(path: Path) -> str:
    """SHA-256 of a file's content, or of the names in a folder."""
    with suppress(OSError):
        names = sorted(os.fsencode(each.name) for each in path.iterdir())
        return hashlib.sha256(b"/".join(names)).hexdigest()
    return file_digest(path)


def remove_file(path: Path, top: Path) -> None:
    """Remove it, and each folder below `top` that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.relative_to(top).parents[:-1]:
            (top / folder).rmdir()


def free_name(candidates: Iterable[Path]) -> Path:
    return next(path for path in candidates if not os.path.lexists(path))


def partial_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary name to write to. The file takes its real name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_name(path)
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


def as_json(value: object, kind: Any = None) -> bytes:
    return adapter(kind or type(value)).dump_json(value)


def update_file(path: Path, content: bytes) -> None:
    """Write only if the content differs, so that what is known of the file stays true."""
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as partial:
            partial.write_bytes(content)


def update_json(path: Path, value: object, kind: Any = None) -> None:
    update_file(path, as_json(value, kind))


def read_json(path: Path, kind: type[T]) -> T:
    return adapter(kind).validate_json(path.read_bytes())


def recall_json(path: Path, kind: type[T]) -> T | None:
    """What an earlier run noted, unless the note is missing or damaged."""
    with suppress(OSError, ValueError):
        return read_json(path, kind)
    return None
