"""Lists the new documents, and reads what a sheet says about them."""

import os
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from corpusmill.corpus.columns import SheetCells, read_column, read_urls
from corpusmill.corpus.combining import combine
from corpusmill.corpus.listing import Entries, Items
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.names import FOLDER, name_columns
from corpusmill.corpus.records import Records, match_sheet
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import UserError, listed
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.items import id_of
from corpusmill.io.sheets import SheetOptions, fold, read_sheet
from corpusmill.models.saved.model import Inputs


def join_sources(
    given: Sequence[str | Path], inputs: Inputs, scratch: Path, own: Sequence[Path]
) -> Source:
    """All as one, in the order given. A text's id is its position.

    If two have an id in common, every id of a file or a row says where it is from.
    """
    sources: dict[Path | int, Source] = {}
    for is_text, alike in groupby(enumerate(given), lambda each: isinstance(each[1], str)):
        if is_text:
            places, texts = zip(*alike, strict=True)
            whole = [text.encode(errors="replace") for text in texts]  # no halves of characters
            sources[places[0]] = Source(
                Path(), Items.of_columns(id=list(map(str, places)), text=whole), {}
            )
            continue
        for place, each in alike:
            if not (path := Path(each)).exists():
                raise UserError(f"There is no file or folder {each}.\nCheck the path.")
            documents = inputs.documents.model_copy(update={"path": str(each)})
            sources[path] = list_source(documents, scratch / str(place), own, keeps_row_order=True)
    ids = pa.chunked_array([each.items.ids for each in sources.values()], pa.large_string())
    if not len(ids):
        raise UserError(
            f"There are no documents in {listed(given) or 'the list'}.\nGive {READABLE} files."
        )
    clash, parts = len(sources) > 1 and len(ids.unique()) < len(ids), []
    skipped: dict[str, str] = {}
    for key, source in sources.items():
        prefix = _prefix(key, source) if clash and isinstance(key, Path) else ""
        parts.append(_placed(source, prefix) if isinstance(key, Path) else source.items)
        skipped |= {prefix + id: reason for id, reason in source.skipped.items()}
    return Source(Path(), parts[0] if len(parts) == 1 else Items.joined(parts), skipped)


def _placed(source: Source, prefix: str) -> Items:
    """With the prefix before each id, and with each file's whole path."""
    items, root = source.items, source.root.absolute()
    if source.has_files and id_of(str(root)) != str(root):
        raise UserError(f"The folder {id_of(str(root))} has a name that is not UTF-8.\nRename it.")
    if prefix:
        items = items.with_columns(id=[prefix + id for id in items.values("id")])
    if not source.has_files:
        return items
    both = zip(items.values("path"), items.values("span"), strict=True)
    return items.with_columns(
        path=[os.path.join(root, path) if path else span and str(root) for path, span in both]  # noqa: PTH118
    )


def _prefix(path: Path, source: Source) -> str:
    is_one_file = source.items.paths == [path.name] and len(source.items) == 1
    return f"{path.parent if is_one_file else path}/"


def read_cells(
    inputs: Inputs, files: Sequence[Path], source: Source, tell: Callable[[str], None]
) -> tuple[Entries, SheetCells]:
    entries = Entries.each_of(source.items)
    needed, combine_by = (
        [*inputs.columns, *filter(None, [inputs.url_column])],
        inputs.documents.combine_by,
    )
    if not (needed or combine_by):
        return entries, SheetCells()
    id_columns = [inputs.sheets.id_column, inputs.documents.id_column]
    options, ids = SheetOptions(inputs.sheets.encoding), entries.ids.to_pylist()
    sheets = [read_sheet(path, [*id_columns, *needed], options) for path in files]
    has_folder = FOLDER in map(fold, [*needed, combine_by or ""]) and any("/" in id for id in ids)
    has_folder &= not any(each.has(FOLDER) for each in sheets)
    names = name_columns(Path(), ids, inputs.documents.name_pattern, has_folder=has_folder)
    if absent := [name for name in needed if not any(x.has(name) for x in (*sheets, names.sheet))]:
        raise UserError(
            f"The model needs the sheet columns {listed(absent, 20)} for the new documents.\n"
            f"Give a sheet of them, with a column {inputs.sheets.id_column}, as --sheet FILE."
        )
    matcher = Matcher(ids, are_files=True)
    matched = [
        match_sheet(each, next(filter(each.has, id_columns), id_columns[0]), matcher)
        for each in sheets
    ]
    records = Records([*matched, names], inputs.sheets)
    if combine_by and records.cells(combine_by):
        entries, records = combine(source.items, records, combine_by)
    elif combine_by:
        tell(f"No --sheet gives {combine_by}, so each document is taken alone.")
    columns = {name: read_column(name, records, kind) for name, kind in inputs.columns.items()}
    return entries, SheetCells(
        columns, read_urls(inputs.url_column, records) if inputs.url_column else None
    )
