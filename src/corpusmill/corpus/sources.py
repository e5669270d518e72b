"""Lists the documents of a folder or a table."""

import mimetypes
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from corpusmill.config.sections import Documents
from corpusmill.corpus.document import form_by_name
from corpusmill.corpus.sheet_files import is_table
from corpusmill.corpus.sheets import Sheet, read_sheet
from corpusmill.errors import UserError

_SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}
# Python's own table, and not the machine's, so that every machine skips the same files.
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}
_OTHER_SUFFIXES = {
    *(".css", ".js", ".woff", ".woff2", ".ttf", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx"),
    *(".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".warc", ".mht", ".mhtml"),
}


@dataclass(frozen=True, slots=True)
class Item:
    """A file under the source's folder, or a table's cell."""

    id: str
    path: str | None = None
    text: str | None = None
    digest: str = ""


@dataclass(frozen=True)
class Source:
    root: Path
    items: list[Item]
    # Why each file that is not a document was passed over, by its id.
    skipped: dict[str, str]


def list_source(documents: Documents, not_documents: Collection[Path] = ()) -> Source:
    """List what `documents.path` holds. `not_documents` are the study's own files and folders."""
    path = Path(documents.path).expanduser()
    if path.is_dir():
        return _list_folder(path, {each.resolve() for each in not_documents})
    if is_table(path):
        sheet = read_sheet(path, [documents.id_column, documents.text_column])
        return Source(path.parent, list_table(sheet, documents), {})
    if reason := _reason_to_skip(path.name):
        raise UserError(
            f"{path} cannot be read as documents: {reason}.\n"
            "Give a folder of pages or texts, or a table. Unpack an archive first."
        )
    return Source(path.parent, [Item(path.name, path.name)], {})


def list_table(sheet: Sheet, documents: Documents) -> list[Item]:
    for key in ("id_column", "text_column"):
        if not sheet.has(name := getattr(documents, key)):
            raise UserError(
                f'{sheet.path} has no column "{name}".\n'
                f"Set documents.{key} to one of: {', '.join(sheet.header)}."
            )
    items: dict[str, Item] = {}
    ids = sheet.column(documents.id_column)
    for position, (id, text) in enumerate(
        zip(ids, sheet.column(documents.text_column), strict=True)
    ):
        if not id:
            raise UserError(f"{sheet.place(position)} has no id.\nGive every row an id of its own.")
        if items.setdefault(id, Item(id, text=text)).text != text:
            raise UserError(
                f'{sheet.place(position)}: the id "{id}" has another text in row '
                f"{sheet.row_numbers[ids.index(id)]}.\nGive every row an id of its own."
            )
    return [items[id] for id in sorted(items)]


def _list_folder(root: Path, own: set[Path]) -> Source:
    items, skipped = [], {}
    inside = {
        str(path.relative_to(root.resolve())) for path in own if root.resolve() in path.parents
    }
    for path, reason in _walk(root, "", inside, (root.resolve(),)):
        id = os.fsencode(path).decode(errors="backslashreplace")
        if id != path:
            skipped[id] = "its name is not valid UTF-8; rename it to have it read"
        elif reason:
            skipped[id] = reason
        else:
            items.append(Item(id, path))
    return Source(root, sorted(items, key=lambda item: item.id), dict(sorted(skipped.items())))


def _walk(
    root: Path, folder: str, own: set[str], above: tuple[Path, ...], inherited: str | None = None
) -> Iterator[tuple[str, str | None]]:
    """Each file's path, with the reason to skip it. Links are followed, but never in a circle."""
    try:
        entries = list(os.scandir(root / folder))
    except OSError as error:
        raise UserError(
            f"Cannot open the folder {root / folder}: {error.strerror}.\n"
            "Make it readable, or move it out of the documents' folder."
        ) from None
    pages = {Path(each.name).stem for each in entries if form_by_name(each.name) == "html"}
    for entry in entries:
        path = folder + entry.name
        if not entry.is_dir():
            own_file = "one of the study's own files" if path in own else None
            yield path, inherited or own_file or _reason_to_skip(entry.name)
        elif path not in own and (real := Path(entry.path).resolve()) not in above:
            reason = inherited or _reason_to_skip_folder(entry.name, pages)
            yield from _walk(root, f"{path}/", own, (*above, real), reason)


def _reason_to_skip_folder(name: str, pages: set[str]) -> str | None:
    if name.startswith(".") or name.lower() in _SYSTEM_NAMES:
        return "in a hidden or system folder"
    if name.endswith("_files") and name.removesuffix("_files") in pages:
        return "part of the saved page beside its folder"
    return None


def _reason_to_skip(name: str) -> str | None:
    if name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES:
        return "a hidden or system file"
    if form_by_name(name):
        return None
    suffix = Path(name).suffix.lower()
    if is_table(Path(name)):
        return "a table, which is read only when documents.path names it"
    if suffix in _OTHER_SUFFIXES or _MEDIA_TYPES.get(suffix, "").startswith(
        ("image", "audio", "video")
    ):
        return f"a {suffix} file is not HTML, XML or text"
    return None
