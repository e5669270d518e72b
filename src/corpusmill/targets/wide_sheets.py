"""Gives a sheet with a column for each label, or for each coder, one column for the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from corpusmill.arrays import Column
from corpusmill.corpus.cells import is_missing
from corpusmill.corpus.records import MatchedSheet
from corpusmill.errors import UserError, listed, suggest
from corpusmill.io.sheets import Sheet, as_columns, fold
from corpusmill.targets.label_lists import NO_LABEL, SEPARATOR

_YES, _NO = ("1", "1.0", "1,0", "x", "y", "yes", "true"), ("0", "0.0", "0,0", "n", "no", "false")
MARKS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


@dataclass(frozen=True)
class _SheetByCoder(Sheet):
    # The column that each row's label came from.
    sources: list[str]

    def place(self, position: int) -> str:
        return super().place(position) + f", column {self.sources[position]}" * bool(
            self.sources[position]
        )


def join_label_columns(matched: MatchedSheet, target: str, columns: Sequence[str]) -> MatchedSheet:
    """A row that is blank in all of them is unlabelled. In any other, a blank means no."""
    sheet = matched.sheet
    if not any(map(sheet.has, columns)) or (sheet.has(target) and not all(map(sheet.has, columns))):
        return matched
    for name in (name for name in columns if not sheet.has(name)):
        raise UserError(
            f'{sheet.path} has no column "{name}", which targets.{target}.columns lists.\n'
            + suggest(name, sheet.header)
        )
    rows = list(zip(*(_marks(matched, name) for name in columns), strict=True))
    labels = {
        row: SEPARATOR.join(name for name, mark in zip(columns, row, strict=True) if mark)
        or NO_LABEL * (False in row)
        for row in set(rows)
    }
    blank = [place for place, id in enumerate(matched.documents) if id and not labels[rows[place]]]
    if blank and any(labels.values()) and not any(False in row for row in labels):
        raise UserError(
            f"{sheet.place(blank[0])} is blank in {listed(columns, 6)}. No cell there has a 0, so "
            "it is unclear whether that document is unlabelled, or no label applies.\nFill the "
            "blank cells of every row that was coded with 0. Blank rows then count as unlabelled."
        )
    header, kept = _without(sheet, [target])
    joined = [*kept, *as_columns(([labels[row]] for row in rows), 1)]
    return replace(matched, sheet=replace(sheet, header=[*header, target], columns=joined))


def stack_coder_columns(
    matched: MatchedSheet, target: str, columns: Sequence[str], coder_title: str
) -> MatchedSheet:
    """A row for each label that a coder gave, and one for a document that has none."""
    sheet = matched.sheet
    if not (coders := list(filter(sheet.has, columns))):
        return matched
    header, kept = _without(sheet, [target, coder_title, *coders])
    codings = [
        (place, *coding)
        for place, cells in enumerate(zip(*map(sheet.column, coders), strict=True))
        for coding in [each for each in zip(cells, coders, strict=True) if each[0]] or [("", "")]
    ]
    places = [place for place, _, _ in codings]
    stacked = _SheetByCoder(
        sheet.path,
        [*header, target, coder_title],
        [*(each.take(places) for each in kept), *as_columns((each[1:] for each in codings), 2)],
        [sheet.row_numbers[place] for place in places],
        sheet.point_is_decimal,
        [coder for _, _, coder in codings],
        encoding=sheet.encoding,
        is_guess=sheet.is_guess,
    )
    documents = [matched.documents[place] for place in places]
    return replace(matched, sheet=stacked, documents=documents)


def _marks(matched: MatchedSheet, name: str) -> list[bool | None]:
    both = zip(matched.sheet.column(name), matched.documents, strict=True)
    cells = [cell if id else "" for cell, id in both]
    marks = {cell: MARKS.get(fold(cell)) for cell in dict.fromkeys(cells)}
    for cell in (cell for cell, mark in marks.items() if mark is None and not is_missing(cell)):
        raise UserError(
            f'{matched.sheet.place(cells.index(cell))}: {name} is "{cell[:60]}", but it says '
            "whether that label applies.\nWrite 1 or 0."
        )
    return [marks[cell] for cell in cells]


def _without(sheet: Sheet, titles: Sequence[str]) -> tuple[list[str], list[Column]]:
    unwanted = set(map(fold, titles))
    places = [place for place, title in enumerate(sheet.header) if fold(title) not in unwanted]
    return [sheet.header[place] for place in places], [sheet.columns[place] for place in places]
