"""Recognises sheets with a column for each label or each coder, for `corpusmill init`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from corpusmill.corpus.cells import is_missing
from corpusmill.io.sheets import fold
from corpusmill.targets.wide_sheets import MARKS

_CODER = "(?:coder|annotator|rater|judge|worker)"
_NAMES_CODERS = re.compile(rf"{_CODER}(?:[\W_]?(?:id|name))?")
_OF_ONE_CODER = re.compile(rf"(?:\w+[\W_])?{_CODER}(?:[\W_]?\d+|[\W_]\w+)")


@dataclass(frozen=True)
class Layout:
    coder_column: str | None = None
    coder_columns: list[str] = field(default_factory=list)
    # Those with a 0 or a 1 for each label.
    columns: list[str] = field(default_factory=list)


def find_layout(cells: Mapping[str, Sequence[str]], asked: Sequence[str]) -> Layout:
    """`cells` has the filled cells of each column that has no other use.

    `asked` are the targets that are named, or whose names give them away.
    """
    coder = next((name for name in cells if _NAMES_CODERS.fullmatch(fold(name))), None)
    if len(asked) > 1 or any(fold(name) in map(fold, cells) for name in asked):
        return Layout(coder)
    coders = [name for name in cells if name != coder and _OF_ONE_CODER.fullmatch(fold(name))]
    if len(coders) > 1:
        return Layout(coder, coder_columns=coders)
    marks = [
        name
        for name, own in cells.items()
        if name != coder and all(fold(cell) in MARKS or is_missing(cell) for cell in set(own))
    ]
    return Layout(coder, columns=marks if len(marks) > 1 and not asked else [])
