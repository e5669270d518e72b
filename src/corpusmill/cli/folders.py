"""Sees whether a corpus's folders are its classes, for `corpusmill init`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corpusmill.corpus.cells import natural_order
from corpusmill.corpus.names import FOLDER
from corpusmill.io.sheets import fold
from corpusmill.targets.classes import MOST_CLASSES

_PARTS = {"train", "test", "dev", "val", "valid", "validation"}
_NO_CLASS = re.compile(
    r"(un|not?[ _-]?)(label+(ed|s)?|known|sorted|coded|classified)|to[ _-](do|label|code|predict)",
    re.I,
)


@dataclass(frozen=True)
class FolderClasses:
    column: str
    classes: list[str]
    # The folders whose names say that their documents have no label.
    others: list[str]
    # Where the classes are not the first folders; and the column that it gives for train and test.
    name_pattern: str | None
    split_column: str | None


def find_folder_classes(ids: Sequence[str]) -> FolderClasses | None:
    """They may lie within one folder, as in an archive, or within `train` and `test`."""
    paths = [id.split("/")[:-1] for id in ids if "://" not in id]
    above = ""
    for depth in range(max(map(len, paths), default=0)):
        sizes = Counter(path[depth] for path in paths if len(path) > depth)
        if {"train", "test"} <= set(map(fold, sizes)) <= _PARTS and "<part>" not in above:
            above += "(?P<part>[^/]+)/"
        elif len(sizes) == 1 and sizes.total() > 0.9 * len(ids):
            above += "[^/]+/"
        else:
            names = sorted(sizes, key=natural_order)
            others = [name for name in names if _NO_CLASS.fullmatch(name)]
            classes = [name for name in names if name not in others]
            if not 2 <= len(classes) <= min(MOST_CLASSES, sum(map(sizes.__getitem__, classes)) / 3):
                return None
            pattern = f"^{above}(?P<label>[^/]+)/" if above else None
            part = "part" if "<part>" in above else None
            return FolderClasses("label" if above else FOLDER, classes, others, pattern, part)
    return None
