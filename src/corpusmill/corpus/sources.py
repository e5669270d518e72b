"""Lists the documents of a folder, a table or an archive."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from corpusmill.config.sections import Documents
from corpusmill.corpus.listing import Items
from corpusmill.errors import UserError, listed
from corpusmill.io import archives
from corpusmill.io.archives import Spooled, is_archive, spool
from corpusmill.io.files import file_digest, recall_json, update_json
from corpusmill.io.folders import list_files
from corpusmill.io.hashes import Hashes, hash_paths, state_of
from corpusmill.io.items import Item, digest, id_of
from corpusmill.io.sheet_files import is_table
from corpusmill.io.sheets import Sheet, SheetOptions, read_sheet
from corpusmill.io.skipping import reason_to_skip

_LARGEST_JSON_DOCUMENT = 5_000_000


@dataclass(frozen=True)
class _Index:
    archive: Hashes
    # The state of the file that it was spooled to.
    contents: int
    spooled: Spooled
    # A hash of the code that read it.
    reader: str


@dataclass(frozen=True)
class Source:
    # The folder that the items' paths start from, or the file that their spans lie in.
    root: Path
    items: Items
    # Why each file that is not a document was passed over, by its id.
    skipped: dict[str, str]
    # The table whose rows they are, if they come from one.
    table: Sheet | None = None

    @property
    def has_files(self) -> bool:
        """Whether its ids are names of files, which a sheet may spell more loosely."""
        return self.table is None and bool(self.items)


def list_source(
    documents: Documents,
    scratch: Path,
    not_documents: Collection[Path] = (),
    *,
    keeps_row_order: bool = False,
    options: SheetOptions | None = None,
) -> Source:
    """By id. An archive is spooled into `scratch`. `not_documents` are the study's own files."""
    path = Path(documents.path).expanduser()
    if path.is_dir():
        return _list_folder(path, not_documents)
    if is_table_of(path, documents):
        options = options or SheetOptions(
            documents.encoding, documents.worksheet, "documents.worksheet"
        )
        sheet = read_sheet(path, [documents.id_column, documents.text_column], options)
        rows = list_table(sheet, documents)
        items = rows.take(np.argsort(rows.rows)) if keeps_row_order else rows
        return Source(path.parent, items, {}, sheet)
    if is_archive(path):
        return _list_archive(path, scratch)
    if reason := reason_to_skip(path.name):
        return Source(path.parent, Items.of([]), {id_of(path.name): reason})
    return Source(path.parent, Items.of([file_item(path.name)]), {})


def is_table_of(path: Path, documents: Documents) -> bool:
    """Whether it is a table, and not a JSON file that is one document."""
    return is_table(path) and not _is_one_object(path, documents)


def _is_one_object(path: Path, documents: Documents) -> bool:
    with suppress(OSError, ValueError, RecursionError):
        if path.suffix.lower() == ".json" and path.stat().st_size <= _LARGEST_JSON_DOCUMENT:
            value = json.loads(path.read_bytes())
            nested = (list, dict)
            return isinstance(value, dict) and (
                isinstance(value.get(documents.text_column), str)
                or not any(isinstance(each, nested) for each in value.values())
            )
    return False


def list_table(sheet: Sheet, documents: Documents) -> Items:
    """By id. Of rows that repeat an id with its text, the first is taken."""
    for key in ("id_column", "text_column"):
        if not sheet.has(name := getattr(documents, key)):
            raise UserError(
                f'{sheet.path} has no column "{name}".\n'
                f"Set documents.{key}, or --{key.replace('_', '-')} for predict, to one of: "
                f"{listed(filter(None, sheet.header), 60)}."
            )
    ids, texts = sheet.array(documents.id_column), sheet.array(documents.text_column)
    fix = "Give every row an id of its own."
    if (blank := ids.index("").as_py()) >= 0:
        raise UserError(f"{sheet.place(blank)} has no id.\n{fix}")
    order = pc.sort_indices(ids).to_numpy().astype(int)
    in_order = ids.take(order)
    repeats = np.flatnonzero(pc.equal(in_order[1:], in_order[:-1])) + 1
    differs = pc.not_equal(texts.take(order[repeats]), texts.take(order[repeats - 1]))
    if len(others := order[repeats[np.flatnonzero(differs)]]):
        id = ids[row := int(others.min())]
        raise UserError(
            f'{sheet.place(row)}: the id "{id}" has another text in row '
            f"{sheet.row_numbers[ids.index(id).as_py()]}.\n{fix}"
        )
    return Items({"id": ids, "text": texts}, np.delete(order, repeats))


def _list_archive(archive: Path, scratch: Path) -> Source:
    """Spool it only if it has changed since it was last spooled."""
    contents, index = scratch / "contents", scratch / "index.json"
    known = recall_json(index, _Index)
    reader = "".join(map(file_digest, sorted(Path(archives.__file__).parent.rglob("*.py"))))
    reader = digest(reader.encode())
    hashes = hash_paths([str(archive)], known.archive if known else {})
    if (
        known
        and contents.exists()
        and known.reader == reader
        and known.contents == state_of(contents.stat())
        and [each[2] for each in known.archive.values()] == [each[2] for each in hashes.values()]
    ):
        spooled = known.spooled
    else:
        spooled = spool(archive, contents)
    if (now := _Index(hashes, state_of(contents.stat()), spooled, reader)) != known:
        update_json(index, now)
    return _sorted(contents, Items.of(spooled.items), spooled.skipped)


def _list_folder(root: Path, own: Collection[Path]) -> Source:
    found, reasons = list_files(root, own)
    skipped = {id_of(path): reason for path, reason in reasons.items()}
    if all(map(str.isascii, found)):
        return _sorted(root, Items.of_columns(id=found, path=found), skipped)
    return _sorted(root, Items.of(map(file_item, found)), skipped)


def file_item(path: str) -> Item:
    if (id := id_of(path)) != path:
        return Item(id, fault="its name is not valid UTF-8; rename it")
    return Item(path, path)


def _sorted(root: Path, items: Items, skipped: dict[str, str]) -> Source:
    return Source(
        root, items.take(pc.sort_indices(items.ids).to_numpy()), dict(sorted(skipped.items()))
    )
