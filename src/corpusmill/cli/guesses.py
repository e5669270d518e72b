"""Guesses a study's settings from its data, for `corpusmill init`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusmill.cli.effort import Encoding, plan_encoding
from corpusmill.cli.folders import FolderClasses, find_folder_classes
from corpusmill.cli.layouts import Layout, find_layout
from corpusmill.cli.proposals import propose
from corpusmill.config.sections import Documents, LabelSheets
from corpusmill.corpus.boilerplate import Boilerplate, find_boilerplate
from corpusmill.corpus.cells import natural_order
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.names import FOLDER, name_columns
from corpusmill.corpus.outline import outline_of
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.records import MatchedSheet, Records, match_sheet
from corpusmill.corpus.sources import list_source
from corpusmill.errors import UserError, listed, nearest
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.grids.grid import ROW_NAMES
from corpusmill.io.sheet_files import is_table
from corpusmill.io.sheets import (
    Sheet,
    SheetOptions,
    fold,
    read_sheet,
)
from corpusmill.progress import on_terminal
from corpusmill.targets.registry import Kind, guess_kind

_TARGET_NAMES = ("label", "class", "target", "category", "sentiment", "rating", "score", "type")


@dataclass(frozen=True)
class Guesses:
    documents: Path
    document_columns: dict[str, str]
    n_documents: int
    notes: list[str]
    labels: Path | None = None
    id_column: str = "id"
    targets: dict[str, Kind] = field(default_factory=dict)
    # The targets that have no label yet, and are to be labelled in rounds.
    to_come: list[str] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)
    split_column: str | None = None
    group_column: str | None = None
    by: list[str] = field(default_factory=list)
    encoding: Encoding | None = None
    folders: FolderClasses | None = None
    # By section, for a workbook of which one was named.
    worksheets: dict[str, str] = field(default_factory=dict)
    # Lines that many documents share, and whether those are pages.
    boilerplate: Boilerplate | None = None
    has_pages: bool = False


@on_terminal("init")
def guess(
    documents: Path, labels: Path | None, targets: list[str], worksheet: str | None = None
) -> Guesses:
    for path in filter(None, (documents, labels)):
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.\nCheck the path.")
    options = SheetOptions(None, worksheet, "--worksheet")
    table = (
        _read_table(documents, ["id", "text", *targets], options) if is_table(documents) else None
    )
    columns = _table_columns(table) if table else {}
    with TemporaryDirectory() as scratch:
        own = Documents(
            path=str(documents), worksheet=table.worksheet if table else None, **columns
        )
        source = list_source(own, Path(scratch), [labels] if labels else [])
        outline = outline_of(source.items, source.root, Parsing.of(own))
        shared = find_boilerplate(outline.texts, are_pages=outline.has_pages)
    if not source.items:
        raise UserError(f"{documents} holds no documents.\nGive a folder of {READABLE} files.")
    notes = (
        [f"Guessed that the texts are in the column {columns['text_column']} (text_column)."]
        if columns
        else []
    )
    guesses = Guesses(
        *(documents, columns, len(source.items), notes),
        worksheets={"documents": table.worksheet}
        if table and table.worksheet and worksheet
        else {},
        boilerplate=shared,
        has_pages=outline.has_pages,
    )
    files = source.items.ids.to_pylist() if source.has_files else []
    folders = None if labels else find_folder_classes(files)
    if not labels and source.table and any(map(source.table.has, targets)):
        labels = documents
    matched = []
    if source.table and not (labels and labels.samefile(documents)):
        ids = source.table.column(columns["id_column"])
        matched.append(MatchedSheet(source.table, columns["id_column"], ids, "documents"))
    if labels:
        sheet = read_sheet(labels, ["id", *targets], options)
        if sheet.worksheet and worksheet:
            guesses = replace(guesses, worksheets=guesses.worksheets | {"labels": sheet.worksheet})
        matcher = Matcher(source.items.ids, are_files=not columns)
        guesses = _with_labels(guesses, sheet, matcher, targets)
        with suppress(UserError):  # the run will say what is wrong with its ids
            matched.append(match_sheet(sheet, guesses.id_column, matcher))
    elif folders and set(map(fold, targets)) <= {FOLDER}:
        guesses = _with_folders(guesses, folders)
    else:
        guesses = replace(guesses, targets=dict.fromkeys(targets, "class"), to_come=targets)
        matched += [name_columns(documents, files, None, has_folder=True)] * bool(folders)
    taken = [*columns.values(), guesses.id_column, *filter(None, [guesses.split_column])]
    layout = guesses.layout
    taken += [*layout.columns, *layout.coder_columns, *filter(None, [layout.coder_column])]
    records = Records(matched, LabelSheets(coder_column=layout.coder_column))
    known = {name: kind for name, kind in guesses.targets.items() if records.having(name)}
    found = propose(records, known, taken, len(source.items))
    encoding = plan_encoding(outline, len(source.items)) if guesses.targets else None
    return replace(guesses, group_column=found.group, by=found.by, encoding=encoding)


def _read_table(path: Path, known: list[str], options: SheetOptions) -> Sheet:
    """A worksheet that it does not have is taken to be the label sheet's."""
    with suppress(UserError):
        return read_sheet(path, known, options)
    return read_sheet(path, known, replace(options, worksheet=None))


def _with_folders(guesses: Guesses, folders: FolderClasses) -> Guesses:
    notes = [
        *guesses.notes,
        f"Guessed that the folders are the classes: {listed(folders.classes, 8)}. To have a "
        f"folder's documents only predicted, take it out of targets.{folders.column}.classes.",
    ]
    if folders.others:
        notes.append(f"The documents in {listed(folders.others)} are taken to be unlabelled.")
    if folders.split_column:
        notes.append(
            "To use the split of the folders train and test, set split.column in the config."
        )
    return replace(
        guesses,
        notes=notes,
        targets={folders.column: "class"},
        folders=folders,
        split_column=folders.split_column,
    )


def _filled(sheet: Sheet) -> dict[str, list[str]]:
    titles = [title for title in sheet.header if title and sheet.header.count(title) == 1]
    return {title: [cell for cell in sheet.column(title) if cell] for title in titles}


def _words(cells: list[str]) -> int:
    """How much prose a column holds. Lists of tags repeat, and are not parted by spaces."""
    return sum(
        cell.count(" ") + sum(not mark.isascii() for mark in cell[:200])
        for cell in set(cells[:1000])
    )


def _table_columns(sheet: Sheet) -> dict[str, str]:
    cells = _filled(sheet)
    text = max(cells, key=lambda name: (fold(name) == "text", _words(cells[name])))
    unique = [name for name in cells if name != text and len(set(cells[name])) == sheet.n_rows]
    unique.sort(key=lambda name: name == ROW_NAMES)
    named = [name for name in cells if fold(name) == "id"]
    if not (named or unique):
        raise UserError(
            f"{sheet.path} has no column that gives every row an id of its own.\n"
            "Add a column id, and number the rows 1, 2, 3 and so on."
        )
    return {"id_column": (named or unique)[0], "text_column": text}


def _is_to_come(target: str, sheet: Sheet) -> bool:
    """Whether the sheet has no label for it, and no column for which it could be a slip."""
    return not any(sheet.column(target)) if sheet.has(target) else not nearest(target, sheet.header)


def _with_labels(guesses: Guesses, sheet: Sheet, matcher: Matcher, asked: list[str]) -> Guesses:
    cells = _filled(sheet)
    matches = {
        name: len({found[0] for cell in set(values) if (found := matcher.candidates(cell))})
        for name, values in cells.items()
    }
    id_column = max(
        matches, key=lambda name: (matches[name], fold(name) == "id", name != ROW_NAMES)
    )
    if not matches[id_column]:
        raise UserError(
            f"No column of {sheet.path} names the documents in {guesses.documents}.\n"
            "Add a column id that holds each file's name."
        )
    splits = [name for name in cells if {"train", "test"} <= set(map(fold, set(cells[name])))]
    taken = (id_column, ROW_NAMES, *splits, *guesses.document_columns.values())
    others = [name for name in cells if name not in taken and cells[name]]
    names = asked or [name for name in others if fold(name) in _TARGET_NAMES][:1]
    layout = find_layout({name: cells[name] for name in others}, names)
    others = [name for name in others if name != layout.coder_column]
    wide = layout.coder_columns or layout.columns
    if not (names or wide) and len(others) != 1:
        raise UserError(
            f"Cannot tell which column of {sheet.path} to predict: "
            f"{listed(others, 30) or 'none is left'}.\n"
            "Name it with --target COLUMN."
        )
    notes = [*guesses.notes, f"The column {id_column} names {matches[id_column]:,} of them."]
    if sheet.is_guess:
        notes.append(
            f"{sheet.path} is not in UTF-8, and was taken to be {sheet.encoding}. If letters are "
            "wrong, set labels.encoding, as to mac-roman."
        )
    if wide:
        each = "coder" if layout.coder_columns else "label"
        notes.append(f"Guessed that there is a column for each {each}: {listed(wide, 6)}.")
    elif layout.coder_column:
        notes.append(f"Guessed that the column {layout.coder_column} names each row's coder.")
    to_come = [name for name in asked if not wide and _is_to_come(name, sheet)]
    targets: dict[str, Kind] = dict.fromkeys(names or (["label"] if wide else others), "class")
    for name in (name for name in targets if name not in to_come):
        given = (cell for column in wide or [name] for cell in sheet.column(column))
        values = layout.columns or sorted(set(filter(None, given)), key=natural_order)
        targets[name] = "multilabel" if layout.columns else guess_kind(values)
        shown = listed((each if len(each) <= 40 else f"{each[:39]}…" for each in values), 6)
        notes.append(f"Guessed that {name} is a target of kind {targets[name]}: {shown}.")
    if splits:
        notes.append(
            f"To use the split in the column {splits[-1]}, set split.column in the config."
        )
    return replace(
        guesses,
        notes=notes,
        labels=sheet.path,
        id_column=id_column,
        targets=targets,
        to_come=to_come,
        layout=layout,
        split_column=splits[-1] if splits else None,
    )
