"""Stores a typed value as one zip of JSON and plain arrays. Opening one runs no code from it."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.files import adapter, replacing

T = TypeVar("T")
CONTENTS = "contents.json"


class _Members:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def open(self, name: str, *, compressible: bool = True) -> Any:
        member = zipfile.ZipInfo(name)  # carries no date, so equal values give equal bytes
        member.compress_type = self.archive.compression if compressible else zipfile.ZIP_STORED
        return self.archive.open(member, "w", force_zip64=True)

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
        if name.endswith(".arrow"):
            return pa.ipc.open_stream(self.archive.read(name)).read_next_batch().column(0)
        with self.archive.open(name) as file:
            return np.lib.format.read_array(file, allow_pickle=False)


def write_bundle(path: Path, value: object, kind: Any = None, *, compress: bool = False) -> None:
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with replacing(path) as partial, zipfile.ZipFile(partial, "w", method) as archive:
        members = _Members(archive)
        contents = adapter(kind or type(value)).dump_json(value, context=members)
        with members.open(CONTENTS) as file:
            file.write(contents)


def read_bundle(path: Path, kind: type[T], trim: Callable[[Any], None] | None = None) -> T:
    """`trim` may cut parts out of the contents first, whose arrays are then never read."""
    with zipfile.ZipFile(path) as archive:
        contents = archive.read(CONTENTS)
        if trim:
            trim(parsed := json.loads(contents))
            contents = json.dumps(parsed).encode()
        return adapter(kind).validate_json(contents, context=_Members(archive))
