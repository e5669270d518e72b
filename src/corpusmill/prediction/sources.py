"""Lists the new documents, and reads what a sheet says about them."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from corpusmill.corpus.columns import SheetCells, read_column, read_urls
from corpusmill.corpus.combining import combine
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.names import FOLDER, name_columns
from corpusmill.corpus.records import Records, match_sheet
from corpusmill.corpus.shards import Entry
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import UserError, listed
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.items import Item
from corpusmill.io.sheets import SheetOptions, fold, read_sheet
from corpusmill.models.saved.model import Inputs


def join_sources(
    given: Sequence[str | Path], inputs: Inputs, scratch: Path, own: Sequence[Path]
) -> Source:
    """All as one, in the order given. A text's id is its position.

    If two have an id in common, every id of a file or a row says where it is from.
    """
    sources: dict[Path | int, Source] = {}
    for place, each in enumerate(given):
        if isinstance(each, str):
            text = each.encode(errors="replace").decode()  # without halves of characters
            sources[place] = Source(Path(), [Item(str(place), text=text)], {})
        elif each.exists():
            documents = inputs.documents.model_copy(update={"path": str(each)})
            sources[each] = list_source(documents, scratch / str(place), own, keeps_row_order=True)
        else:
            raise UserError(f"There is no file or folder {each}.\nCheck the path.")
    ids = Counter(item.id for source in sources.values() for item in source.items)
    if not ids:
        raise UserError(
            f"There are no documents in {listed(given) or 'the list'}.\nGive {READABLE} files."
        )
    clash, items = max(ids.values()) > 1, []
    skipped: dict[str, str] = {}
    for path, source in sources.items():
        prefix = _prefix(path, source) if clash and isinstance(path, Path) else ""
        for item in source.items:
            is_file = item.path or item.span
            file = str((source.root / (item.path or "")).absolute()) if is_file else None
            items.append(item._replace(id=prefix + item.id, path=file))
        skipped |= {prefix + id: reason for id, reason in source.skipped.items()}
    return Source(Path(), items, skipped)


def _prefix(path: Path, source: Source) -> str:
    is_one_file = [item.path for item in source.items] == [path.name]
    return f"{path.parent if is_one_file else path}/"


def read_cells(
    inputs: Inputs, files: Sequence[Path], source: Source, tell: Callable[[str], None]
) -> tuple[list[Entry], SheetCells]:
    entries = [Entry(item.id, (item,)) for item in source.items]
    needed, combine_by = (
        [*inputs.columns, *filter(None, [inputs.url_column])],
        inputs.documents.combine_by,
    )
    if not (needed or combine_by):
        return entries, SheetCells()
    id_columns = [inputs.sheets.id_column, inputs.documents.id_column]
    options, ids = SheetOptions(inputs.sheets.encoding), [entry.id for entry in entries]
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
