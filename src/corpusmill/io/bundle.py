"""Stores a typed value as one zip of JSON and plain arrays. Opening one runs no code from it."""

import json
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.io.files import adapter, replacing

T = TypeVar("T")
CONTENTS = "contents.json"

# From PKWARE's APPNOTE.TXT. A member's header ends in the lengths of its name and extra fields.
_LOCAL_HEADER = struct.Struct("<26xHH")
_FIELD = struct.Struct("<HH")
_ZIP64_FIELD, _PADDING = 20, 0xD935


class _Members:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def open(self, name: str, *, compressible: bool = True) -> Any:
        member = zipfile.ZipInfo(name)  # carries no date, so equal values give equal bytes
        member.compress_type = self.archive.compression if compressible else zipfile.ZIP_STORED
        # The quickest level. Before Python 3.13, a member's has only this name.
        member._compresslevel = 1  # type: ignore[attr-defined]
        if self.archive.compression == zipfile.ZIP_STORED:
            member.extra = self._padding(name)
        return self.archive.open(member, "w", force_zip64=True)

    def _padding(self, name: str) -> bytes:
        """An extra field that brings the member's data to a round address, for mapping."""
        header = _LOCAL_HEADER.size + len(name) + _ZIP64_FIELD + _FIELD.size
        size = -(self.archive.start_dir + header) % 64
        return _FIELD.pack(_PADDING, size) + bytes(size)

    def close_with(self, contents: bytes) -> None:
        with self.open(CONTENTS) as file:
            file.write(contents)

    def keep(self, array: Any) -> Any:
        if sparse.issparse(array):
            parts = [self.keep(part) for part in (array.data, array.indices, array.indptr)]
            return {"csr": parts, "shape": list(array.shape)}
        suffix = "npy" if isinstance(array, np.ndarray) else "arrow"
        name = f"{len(self.archive.filelist)}.{suffix}"
        with self.open(name, compressible=suffix == "arrow" or array.dtype.kind != "f") as file:
            if isinstance(array, np.ndarray):
                np.save(file, array, allow_pickle=False)
            else:
                batch = pa.record_batch([array], names=["values"])
                with pa.ipc.new_stream(file, batch.schema) as writer:
                    writer.write_batch(batch)
        return name

    def fetch(self, name: Any) -> Any:
        if isinstance(name, dict):
            return sparse.csr_array(tuple(map(self.fetch, name["csr"])), shape=name["shape"])
        return self.read(name)

    def read(self, name: str) -> Any:
        if name.endswith(".arrow"):
            return _column(self.archive.read(name))
        with self.archive.open(name) as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
            if file.read(1):  # the checksum is compared only at the member's end
                raise ValueError(f"{name} is longer than its header says")
            return array


class _CheckedMembers(_Members):
    """Reads arrays that anyone may have made, and checks the offsets that compiled code trusts."""

    def fetch(self, name: Any) -> Any:
        array = super().fetch(name)
        if sparse.issparse(array):
            array.check_format(full_check=True)
        elif isinstance(array, pa.Array):
            array.validate(full=True)
        elif array.dtype.kind not in "biuf":
            raise ValueError(f"{name} does not hold numbers")
        return array


class _MappedMembers(_Members):
    """Gives read-only views of an uncompressed bundle, whose checksums go unchecked."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        super().__init__(archive)
        with pa.memory_map(archive.filename) as file:
            self._bytes = file.read_buffer()

    def read(self, name: str) -> Any:
        member = self.archive.getinfo(name)
        lengths = _LOCAL_HEADER.unpack_from(self._bytes, member.header_offset)
        start = member.header_offset + _LOCAL_HEADER.size + sum(lengths)
        content = self._bytes.slice(start, member.file_size)
        if name.endswith(".arrow"):
            return _column(content)
        file = pa.BufferReader(content)
        np.lib.format.read_magic(file)
        shape, by_columns, dtype = np.lib.format.read_array_header_1_0(file)
        return np.ndarray(shape, dtype, content, file.tell(), order="F" if by_columns else "C")


def _column(content: Any) -> Any:
    return pa.ipc.open_stream(content).read_next_batch().column(0)


def write_bundle(path: Path, value: object, kind: Any = None) -> None:
    with _writing(path, zipfile.ZIP_STORED) as members:
        members.close_with(adapter(kind or type(value)).dump_json(value, context=members))


def write_contents(path: Path, contents: Callable[[Callable[[Any], Any]], object]) -> None:
    """A compressed bundle of any JSON. `contents` makes that, given a function to store arrays."""
    with _writing(path, zipfile.ZIP_DEFLATED) as members:
        members.close_with(json.dumps(contents(members.keep)).encode())


@contextmanager
def _writing(path: Path, method: int) -> Iterator[_Members]:
    with replacing(path) as partial, zipfile.ZipFile(partial, "w", method) as archive:
        yield _Members(archive)


def read_bundle(path: Path, kind: type[T], *, mapped: bool = False) -> T:
    with zipfile.ZipFile(path) as archive:
        members = _MappedMembers(archive) if mapped else _Members(archive)
        return adapter(kind).validate_json(archive.read(CONTENTS), context=members)


def checked_value(archive: zipfile.ZipFile, kind: type[T], contents: object) -> T:
    """The value in a bundle that anyone may have made."""
    return adapter(kind).validate_python(contents, context=_CheckedMembers(archive))
