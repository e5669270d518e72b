"""Recognises sheets with a column for each label or each coder, for `corpusmill init`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from corpusmill.corpus.cells import is_missing, is_number
from corpusmill.io.sheets import fold
from corpusmill.targets.classes import MOST_CLASSES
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
    values = {
        name: {fold(cell) for cell in set(own) if not is_missing(cell)}
        for name, own in cells.items()
        if name != coder
    }
    coders = [name for name in values if _OF_ONE_CODER.fullmatch(fold(name))]
    if len(coders) > 1:
        return Layout(coder, coder_columns=coders)
    marks = [name for name, own in values.items() if own <= MARKS.keys()]
    # Beside other columns, a few flags do not speak against a target that is still to come.
    if len(marks) > 1 and (not asked or 2 * len(marks) > len(values)):
        return Layout(coder, columns=marks)
    return Layout(coder, coder_columns=[] if coder else _of_the_same_classes(values))


def _of_the_same_classes(values: Mapping[str, set[str]]) -> list[str]:
    """The columns, if they are most of all, that mostly hold the same few words."""
    words = {name: own for name, own in values.items() if 0 < len(own) <= MOST_CLASSES}
    words = {name: own for name, own in words.items() if not any(map(is_number, own))}
    counts = Counter(word for own in words.values() for word in own)
    alike = [name for name, own in words.items() if 2 * sum(counts[x] > 1 for x in own) > len(own)]
    return alike if len(alike) > 1 and 2 * len(alike) > len(values) else []
