"""Which files of a folder or an archive are not documents, and why."""

import mimetypes
import posixpath
import re
from collections.abc import Sequence
from functools import cache

from corpusmill.io.formats.registry import BY_SUFFIX, format_by_name
from corpusmill.io.sheet_files import TABLE_SUFFIXES

_SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}
# Python's own table, and not the machine's, so that every machine skips the same files.
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}
_OTHER_SUFFIXES = {".css", ".js", ".mjs", ".woff", ".woff2", ".ttf", ".otf", ".eot", ".7z", ".rar"}
_ARCHIVE_SUFFIXES = {".zip", ".tar", ".tgz", ".xz", ".bz2", ".warc", ".mbox", ".mbx"}
# Most names are of this kind, which is quicker to see than that no reason holds.
_USUAL = re.compile(rf"\w[^.]*(?:{'|'.join(map(re.escape, BY_SUFFIX))})")
# What wget adds to a name: the address's query, as on Unix or Windows, or a copy's number.
_ADDED = re.compile(r"(\?|%3f|@(?=[^.]*=)).*|\.\d+$")
# What browsers in various languages add to a saved page's name, to name its folder.
_COMPANION = re.compile(
    r"[-_.](files|dateien|fichiers|archivos|arquivos|ficheiros|file|filer|bestanden"
    r"|pliki|soubory|tiedostot|elemei|dosyalar|fitxers)$",
    re.IGNORECASE,
)


def is_hidden(folder: str) -> bool:
    return (folder.startswith(".") and folder != "..") or folder.lower() in _SYSTEM_NAMES


def reasons_to_skip(paths: Sequence[str]) -> dict[str, str]:
    @cache
    def pages() -> set[str]:
        return {path.rpartition(".")[0] for path in paths if _is_page(path)}

    @cache
    def of_folder(folder: str) -> str | None:
        parent, name = posixpath.split(folder)
        if not name:
            return None
        if is_hidden(name):
            return "in a hidden or system folder"
        if _COMPANION.search(name) and _COMPANION.sub("", folder) in pages():
            return "part of the saved page beside its folder"
        return of_folder(parent)

    reasons = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        if reason := of_folder(folder) or (not _USUAL.fullmatch(name) and reason_to_skip(name)):
            reasons[path] = reason
    return reasons


def _is_page(path: str) -> bool:
    return (own := format_by_name(path)) is not None and own.form == "html"


def reason_to_skip(name: str) -> str | None:
    name = name.lower()
    if name.startswith((".", "~$")) or name in _SYSTEM_NAMES:
        return "a hidden or system file"
    if (suffix := _suffix(name)) in BY_SUFFIX:
        return None
    bare = _suffix(_ADDED.sub("", name))
    return None if bare in BY_SUFFIX else _reason_by_suffix(bare) or _reason_by_suffix(suffix)


def _suffix(name: str) -> str:
    _, dot, suffix = name.removesuffix(".gz").rpartition(".")
    return dot + suffix if dot else ""


@cache
def _reason_by_suffix(suffix: str) -> str | None:
    if suffix in TABLE_SUFFIXES or suffix in _ARCHIVE_SUFFIXES:
        kind = "a table" if suffix in TABLE_SUFFIXES else "an archive"
        return f"{kind}, which is read only when documents.path names it"
    if suffix in _OTHER_SUFFIXES or _MEDIA_TYPES.get(suffix, "").startswith(
        ("image", "audio", "video")
    ):
        return f"a {suffix} file is no document"
    return None
