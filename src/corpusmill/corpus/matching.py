"""Finds the document that a sheet's id means."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.io.sheets import fold


def _path(id: str) -> str:
    return fold(id).replace("\\", "/").removeprefix("./")


def _stem(id: str) -> str:
    return posixpath.splitext(_path(id))[0]


def _tails(path: str) -> list[str]:
    """The path without its first folder, without its first two, and so on."""
    return [path.split("/", cut)[-1] for cut in range(1, path.count("/") + 1)]


# From the strictest reading of a file's name to the loosest.
_FORMS: tuple[Callable[[str], list[str]], ...] = (
    lambda id: [_path(id)],
    lambda id: [_stem(id)],
    lambda id: _tails(_path(id)),
    lambda id: _tails(_stem(id)),
)


class Matcher:
    def __init__(self, ids: Column | list[str], *, are_files: bool) -> None:
        self.ids = pa.array(ids, pa.large_string())
        self.are_files = are_files

    def exactly(self, given: Column) -> list[str | None]:
        """Each of many ids, or None where no document has that very id."""
        named = self.ids.filter(pc.is_in(self.ids, given))  # a sheet is mostly the shorter list
        return list(pc.if_else(pc.is_in(given, named), given, None).to_pylist())

    @cached_property
    def _known(self) -> dict[str, None]:
        return dict.fromkeys(self.ids.to_pylist())

    @cached_property
    def _indexes(self) -> list[dict[str, list[str]]]:
        indexes = []
        for form in _FORMS:
            index = defaultdict(list)
            for id in self._known:
                for key in form(id):
                    index[key].append(id)
            indexes.append(dict(index))
        return indexes

    def candidates(self, given: str) -> list[str]:
        """The documents that fit under the strictest reading that any does."""
        if given in self._known:
            return [given]
        if not self.are_files:
            return []
        path = _path(given)
        tries = [(index, path) for index in self._indexes]
        # A sheet may give a longer path, such as pages/a.html for a.html.
        tries += [(index, tail) for tail in _tails(path) for index in self._indexes[:2]]
        return next((index[key] for index, key in tries if key in index), [])
