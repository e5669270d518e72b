"""The columns that the documents' ids give: `folder`, and the groups of documents.name_pattern."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from corpusmill.corpus.records import MatchedSheet
from corpusmill.errors import nearest
from corpusmill.io.sheets import Sheet, as_columns, fold

FOLDER = "folder"


class NameSheet(Sheet):
    def place(self, position: int) -> str:
        return f"{self.path}, the name {self.columns[0][position]}"


def name_columns(
    path: Path, ids: Sequence[str], pattern: str | None, *, has_folder: bool
) -> MatchedSheet:
    """A cell is blank where a file lies in no folder, or the pattern does not fit its id."""
    compiled = re.compile(pattern or "")
    titles = list(compiled.groupindex)
    has_folder = has_folder and FOLDER not in map(fold, titles)
    rows = []
    for id in ids:
        found = compiled.search(id) if titles else None
        groups = [(found and found[title]) or "" for title in titles]
        rows.append([id, *groups, folder_of(id)] if has_folder else [id, *groups])
    header = ["", *titles, *[FOLDER] * has_folder]
    return MatchedSheet(
        NameSheet(path, header, as_columns(rows, len(header)), [], True), "", ids, "documents"
    )


def folder_of(id: str) -> str:
    """The first in a path; of a URL, its host."""
    first, slash, _ = id.partition("://")[2].partition("/") if "://" in id else id.partition("/")
    return first if slash or "://" in id else ""


def only_classes(names: MatchedSheet, column: str, classes: Collection[str]) -> MatchedSheet:
    """Documents in a folder that is no class are unlabelled. A slip in a class's name stays."""
    sheet = names.sheet
    place, present = list(map(fold, sheet.header)).index(fold(column)), set(sheet.column(column))
    absent = set(map(fold, classes)) - set(map(fold, present))
    others = {
        value
        for value in present
        if fold(value) not in map(fold, classes) and not nearest(value, absent, 0.75)
    }
    if others >= present:  # the classes are not those of the folders at all
        return names
    columns = sheet.columns.copy()
    [columns[place]] = as_columns((["" if x in others else x] for x in sheet.column(column)), 1)
    return replace(names, sheet=replace(sheet, columns=columns))
