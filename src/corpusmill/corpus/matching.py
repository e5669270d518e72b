"""Finds the document that a sheet's id means."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from corpusmill.corpus.sheets import fold


def _path(id: str) -> str:
    return fold(id).replace("\\", "/").removeprefix("./")


def _stem(id: str) -> str:
    return posixpath.splitext(_path(id))[0]


# From the strictest reading of a file's name to the loosest.
_FORMS: tuple[Callable[[str], str], ...] = (
    _path,
    _stem,
    lambda id: posixpath.basename(_path(id)),
    lambda id: posixpath.basename(_stem(id)),
)


class Matcher:
    def __init__(self, ids: Iterable[str], *, are_files: bool) -> None:
        self._ids = dict.fromkeys(ids)
        self._are_files = are_files

    @cached_property
    def _indexes(self) -> list[dict[str, list[str]]]:
        indexes = []
        for form in _FORMS:
            index = defaultdict(list)
            for id in self._ids:
                index[form(id)].append(id)
            indexes.append(dict(index))
        return indexes

    def candidates(self, given: str) -> list[str]:
        """The documents that fit under the strictest reading that any does."""
        if given in self._ids:
            return [given]
        if not self._are_files:
            return []
        path = _path(given)
        # A sheet may give a longer path, such as pages/a.html for a.html.
        tails = [path.split("/", cut)[-1] for cut in range(path.count("/") + 1)]
        tries = [(index, path) for index in self._indexes]
        tries += [(index, tail) for tail in tails[1:] for index in self._indexes[:2]]
        return next((index[key] for index, key in tries if key in index), [])
