"""The study's one table of columns: the rows of all its sheets, matched to documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from corpusmill.config.sections import LabelSheets
from corpusmill.corpus.cells import Cells, spellings
from corpusmill.corpus.matching import Matcher
from corpusmill.errors import UserError, listed
from corpusmill.io.sheets import Sheet, fold

T = TypeVar("T")
# The documents' own table, a sheet of labels.path, a sheet of rounds/, or a round of review.
Role = Literal["documents", "labels", "round", "review"]


@dataclass(frozen=True)
class MatchedSheet:
    sheet: Sheet
    id_column: str
    # The document of each row; None where there is none.
    documents: Sequence[str | None]
    role: Role = "labels"


@dataclass(frozen=True)
class Records:
    """Label sheets and rounds must agree. A review overrules them, and the documents fill gaps."""

    matched: Sequence[MatchedSheet]
    settings: LabelSheets
    # What to do about two rows that contradict each other.
    advice: str = (
        "Make them agree, or remove one. If they are two coders', name each row's in a column "
        "coder, or in the one that labels.coder_column names."
    )

    @property
    def titles(self) -> list[str]:
        """The columns' names, each in its first spelling."""
        titles = [title for each in self.matched for title in each.sheet.header if title]
        return list({fold(title): title for title in reversed(titles)}.values())[::-1]

    def having(self, name: str) -> list[MatchedSheet]:
        return [each for each in self.matched if each.sheet.has(name)]

    def path_of(self, name: str) -> Path:
        return self.having(name)[0].sheet.path

    def without(self, *roles: Role) -> "Records":
        return replace(self, matched=[each for each in self.matched if each.role not in roles])

    def of_target(self, name: str) -> "Records":
        """Where labels.path has a target, the documents' column of that name is not read."""
        is_given = any(each.role == "labels" for each in self.having(name))
        return self.without("documents") if is_given else self

    def cells(self, name: str) -> list[Cells]:
        return [self.cells_in(each, name) for each in self.having(name)]

    def cells_in(self, matched: MatchedSheet, name: str) -> Cells:
        """A row that names no document, such as one of units or totals, counts as blank."""
        sheet = matched.sheet
        both = zip(sheet.column(name), matched.documents, strict=True)
        conventions = (sheet.point_is_decimal, self.settings.decimal, self.settings.dates)
        return Cells(name, [cell if id else "" for cell, id in both], sheet.place, *conventions)

    def by_document(self, name: str, read: Callable[[Cells], Sequence[T | None]]) -> dict[str, T]:
        """A column's value for each document that has one."""
        values = self._agreed(self._in_role("documents"), name, read)
        values |= self._agreed(self._in_role("labels", "round"), name, read)
        return values | self.reviewed(name, read)

    def by_coder(
        self, name: str, read: Callable[[Cells], Sequence[T | None]]
    ) -> dict[str, dict[str, T]]:
        """Each coder's own value for each document, before any review. "" is a coder unnamed."""
        title = self.settings.coder_title
        ways = spellings(cell for cells in self.cells(title) for cell in cells.values)
        owners: dict[str | None, tuple[str, str]] = {}

        def keyed(each: MatchedSheet) -> MatchedSheet:
            if not each.sheet.has(title):
                return each
            cells = self.cells_in(each, title).values
            coders = {cell: ways[fold(cell)][0] for cell in set(cells)}
            pairs = [
                (id or "", coders[cell]) for id, cell in zip(each.documents, cells, strict=True)
            ]
            keys = [(f"{id} by {coder}" if coder else id) or None for id, coder in pairs]
            owners.update(zip(keys, pairs, strict=True))
            return replace(each, documents=keys)

        def coded(*roles: Role) -> dict[str, dict[str, T]]:
            values: dict[str, dict[str, T]] = {}
            sheets = [keyed(each) for each in self._in_role(*roles) if each.sheet.has(name)]
            for key, value in sorted(self._agreed(sheets, name, read).items()):
                id, coder = owners.get(key, (key, ""))
                values.setdefault(id, {})[coder] = value
            return values

        return coded("documents") | coded("labels", "round")

    def reviewed(self, name: str, read: Callable[[Cells], Sequence[T | None]]) -> dict[str, T]:
        found = (self._agreed([each], name, read) for each in self._in_role("review"))
        return {id: value for values in found for id, value in values.items()}

    def combined(self, owners: Mapping[str, str]) -> "Records":
        """The same rows, each now about the combined document that its own is part of."""
        matched = [
            replace(each, documents=[id and owners.get(id, id) for id in each.documents])
            for each in self.matched
        ]
        advice = (
            "documents.combine_by makes them one document, which can have only one value. "
            "To keep them as they are, but on one side of the split, use split.group_column."
        )
        return Records(matched, self.settings, advice)

    def unmatched(self) -> dict[str, str]:
        """The id of each row that names no document, by the row's place."""
        return {
            each.sheet.place(row): each.sheet.array(each.id_column)[row].as_py()
            for each in self.without("documents").matched
            for row, id in enumerate(each.documents)
            if id is None
        }

    def _in_role(self, *roles: Role) -> list[MatchedSheet]:
        return [each for each in self.matched if each.role in roles]

    def _agreed(
        self,
        sheets: Sequence[MatchedSheet],
        name: str,
        read: Callable[[Cells], Sequence[T | None]],
    ) -> dict[str, T]:
        values: dict[str, T] = {}
        first: dict[str, tuple[Cells, int]] = {}
        for each in (each for each in sheets if each.sheet.has(name)):
            cells = self.cells_in(each, name)
            for row, (id, value) in enumerate(zip(each.documents, read(cells), strict=True)):
                if id is None or value is None:
                    continue
                earlier, earlier_row = first.setdefault(id, (cells, row))
                if values.setdefault(id, value) != value:
                    raise UserError(
                        f'{cells.place(row)}: {name} is "{cells.values[row]}" for {id}, but it is '
                        f'"{earlier.values[earlier_row]}" in {earlier.place(earlier_row)}.\n'
                        + self.advice
                    )
        return values


def match_sheet(
    sheet: Sheet, id_column: str, matcher: Matcher, role: Role = "labels"
) -> MatchedSheet:
    if not sheet.has(id_column):
        raise UserError(
            f'{sheet.path} has no column "{id_column}".\nSet labels.id_column to the one that '
            f"names the documents: {listed(sheet.header, 30)}."
        )
    documents = matcher.exactly(ids := sheet.array(id_column))
    for row in [row for row, id in enumerate(documents) if id is None and matcher.are_files]:
        candidates = matcher.candidates(given := ids[row].as_py())
        if len(candidates) > 1:
            raise UserError(
                f'{sheet.place(row)}: the id "{given}" fits several files: {listed(candidates)}.\n'
                "Write the file's whole path under documents.path."
            )
        documents[row] = candidates[0] if candidates else None
    if not any(documents):
        raise UserError(
            f"{sheet.path}: no id matches any document. Its ids are "
            f"{listed(ids)}; the documents are {listed(matcher.ids)}.\n"
            "Check documents.path, and set labels.id_column to the column that names them."
        )
    return MatchedSheet(sheet, id_column, documents, role)


def among(values: Mapping[str, T], ids: Iterable[str]) -> dict[str, T]:
    """The values of some documents, in their order."""
    return {id: values[id] for id in ids if id in values}
