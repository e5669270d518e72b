"""Reads cells that name several labels: a|b, a list in brackets, or a; b as people type it."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from corpusmill.corpus.cells import is_number
from corpusmill.io.sheets import fold, tidy

SEPARATOR, NO_LABEL = "|", "none"
# As JSON, Python or NumPy print the items of a list.
_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*")|'([^']*)'|([^,\s][^,]*)""")
_TYPED = re.compile("[;,]")


def is_marked_list(cell: str) -> bool:
    return SEPARATOR in cell or _has_brackets(cell)


def split_marked(cell: str) -> list[str]:
    """The names in a cell, which is one name unless bars or brackets make it a list."""
    names = cell.split(SEPARATOR)
    if _has_brackets(cell):
        items = _ITEM.finditer(cell[1:-1])
        names = [_unquoted(each[1]) if each[1] else each[2] or each[3] or "" for each in items]
    return list(filter(None, map(tidy, names)))


def split_typed(name: str) -> list[str]:
    return list(filter(None, map(tidy, _TYPED.split(name))))


def find_list(cells: Sequence[str], classes: Collection[str] = ()) -> str | None:
    """The first cell that names several labels, and is not itself one of the folded `classes`."""
    alone = {*(fold(cell.rstrip(";,")) for cell in cells), *classes}
    for cell in (cell for cell in cells if fold(cell) not in classes):
        typed = split_typed(cell)
        are_classes = cell.endswith(";") or alone.issuperset(map(fold, typed))
        is_typed = len(typed) > 1 and not is_number(cell) and are_classes
        if is_typed or len(split_marked(cell)) > 1:
            return cell
    return None


def _has_brackets(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")


def _unquoted(item: str) -> str:
    with suppress(ValueError):
        return json.loads(item).encode(errors="replace").decode()
    return item[1:-1]
