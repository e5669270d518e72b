"""The label sheets' rows, matched to documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from corpusmill.config.sections import LabelSheets
from corpusmill.corpus.cells import Cells
from corpusmill.corpus.matching import Matcher
from corpusmill.errors import UserError, listed
from corpusmill.io.sheets import Sheet, fold

T = TypeVar("T")


@dataclass(frozen=True)
class Records:
    sheets: Sequence[Sheet]
    # For each sheet, the document of each row; None where there is none.
    documents: Sequence[Sequence[str | None]]
    settings: LabelSheets
    # What to do about two rows that contradict each other.
    advice: str = "Make them agree, or remove one. For several coders, set labels.coder_column."

    def cells(self, name: str) -> list[Cells]:
        both = zip(self.sheets, self.documents, strict=True)
        return [self._cells(sheet, documents, name) for sheet, documents in both if sheet.has(name)]

    def by_document(self, name: str, read: Callable[[Cells], Sequence[T | None]]) -> dict[str, T]:
        """A column's value for each document that has one. Rows must not contradict each other."""
        values: dict[str, T] = {}
        first: dict[str, tuple[Cells, int]] = {}
        for sheet, documents in zip(self.sheets, self.documents, strict=True):
            if not sheet.has(name):
                continue
            cells = self._cells(sheet, documents, name)
            for row, (id, value) in enumerate(zip(documents, read(cells), strict=True)):
                if id is None or value is None:
                    continue
                earlier, earlier_row = first.setdefault(id, (cells, row))
                if values.setdefault(id, value) != value:
                    raise UserError(
                        f'{sheet.place(row)}: {name} is "{cells.values[row]}" for {id}, but it is '
                        f'"{earlier.values[earlier_row]}" in {earlier.place(earlier_row)}.\n'
                        + self.advice
                    )
        return values

    def by_coder(
        self, name: str, read: Callable[[Cells], Sequence[T | None]]
    ) -> dict[str, list[T]]:
        """Each coder's value for each document. Without labels.coder_column there is one coder."""
        column = self.settings.coder_column
        if column is None:
            return {id: [value] for id, value in self.by_document(name, read).items()}
        owners: dict[str | None, str | None] = {}
        keys = []
        for sheet, documents in zip(self.sheets, self.documents, strict=True):
            coders = sheet.column(column) if sheet.has(column) else [""] * len(documents)
            keys.append(
                [
                    id and f"{id} by {fold(coder)}"
                    for id, coder in zip(documents, coders, strict=True)
                ]
            )
            owners |= dict(zip(keys[-1], documents, strict=True))
        values = defaultdict(list)
        for key, value in sorted(
            Records(self.sheets, keys, self.settings).by_document(name, read).items()
        ):
            values[owners[key] or ""].append(value)
        return dict(values)

    def combined(self, owners: Mapping[str, str]) -> "Records":
        """The same rows, each now about the combined document that its own is part of."""
        documents = [[id and owners.get(id, id) for id in own] for own in self.documents]
        advice = (
            "documents.combine_by makes them one document, which can have only one value. "
            "To keep them as they are, but on one side of the split, use split.group_column."
        )
        return Records(self.sheets, documents, self.settings, advice)

    def unmatched(self) -> dict[str, str]:
        """The id of each row that names no document, by the row's place."""
        return {
            sheet.place(row): given
            for sheet, documents in zip(self.sheets, self.documents, strict=True)
            for row, given in enumerate(sheet.column(self.settings.id_column))
            if documents[row] is None
        }

    def _cells(self, sheet: Sheet, documents: Sequence[str | None], name: str) -> Cells:
        """A row that names no document, such as one of units or totals, counts as blank."""
        values = [
            cell if id else "" for cell, id in zip(sheet.column(name), documents, strict=True)
        ]
        conventions = (sheet.point_is_decimal, self.settings.decimal, self.settings.dates)
        return Cells(name, values, sheet.place, *conventions)


def match_records(
    sheets: Sequence[Sheet], settings: LabelSheets, ids: Sequence[str], *, are_files: bool
) -> Records:
    matcher = Matcher(ids, are_files=are_files)
    documents = [_match_sheet(sheet, settings.id_column, matcher) for sheet in sheets]
    for sheet, matched in zip(sheets, documents, strict=True):
        if not any(matched):
            raise UserError(
                f"{sheet.path}: no id matches any document. Its ids are "
                f"{listed(sheet.column(settings.id_column))}; the documents are {listed(ids)}.\n"
                "Check documents.path, and set labels.id_column to the column that names them."
            )
    return Records(sheets, documents, settings)


def _match_sheet(sheet: Sheet, id_column: str, matcher: Matcher) -> list[str | None]:
    if not sheet.has(id_column):
        raise UserError(
            f'{sheet.path} has no column "{id_column}".\nSet labels.id_column to the one that '
            f"names the documents: {listed(sheet.header, 30)}."
        )
    matched: list[str | None] = []
    for row, given in enumerate(sheet.column(id_column)):
        candidates = matcher.candidates(given)
        if len(candidates) > 1:
            raise UserError(
                f'{sheet.place(row)}: the id "{given}" fits several files: {listed(candidates)}.\n'
                "Write the file's whole path under documents.path."
            )
        matched.append(candidates[0] if candidates else None)
    return matched


def among(values: Mapping[str, T], ids: Iterable[str]) -> dict[str, T]:
    """The values of some documents, in their order."""
    return {id: values[id] for id in ids if id in values}
