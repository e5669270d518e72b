"""What the coding page shows of a document."""

import base64
import gzip
import json
import mimetypes
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from corpusmill.corpus.inert import Resources, inert_page
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import as_document, fetch
from corpusmill.corpus.parsing import Parsing
from corpusmill.io.formats.mhtml import attachments
from corpusmill.io.items import Item, Unreadable, read_file


def packed_view(entry: Entry, root: Path, text: str, room: int, parsing: Parsing) -> str:
    """Its `text`, and its `html` if it is a page, as gzipped JSON in base 64.

    `room` is how many bytes its saved style sheets and pictures may take.
    """
    view = {"text": text, "html": ""}
    with suppress(Unreadable, RecursionError):  # the text is shown instead
        view["html"] = _html(entry, root, room, parsing)
    return base64.b64encode(gzip.compress(json.dumps(view).encode(), 6, mtime=0)).decode()


def _html(entry: Entry, root: Path, room: int, parsing: Parsing) -> str:
    fetched = fetch(entry, root)
    document = as_document(
        fetched, Parsing(encoding=parsing.encoding, text_field=parsing.text_field)
    )
    if all(part.form != "html" for part in document.parts):
        return ""
    return "<hr>".join(
        inert_page(part.source, _resources(item, content, root), room // len(entry.items))
        if part.form == "html"
        else f'<p dir="auto" style="white-space: pre-wrap">{escape(document.part_texts[place])}</p>'
        for place, (item, content, part) in enumerate(
            zip(entry.items, fetched.contents, document.parts, strict=True)
        )
    )


def _resources(item: Item, content: bytes | str, root: Path) -> Resources:
    """A page can reach no file outside the documents' folder, since the result is passed on."""
    attached = attachments(content) if isinstance(content, bytes) else {}

    def find(address: str) -> tuple[str, bytes] | None:
        if address in attached or item.path is None or item.span:
            return attached.get(address)
        with suppress(OSError, ValueError, Unreadable):
            parts = urlsplit(address)
            path = ((root / item.path).parent / unquote(parts.path)).resolve()
            if not (parts.scheme or parts.netloc) and path.is_relative_to(root.resolve()):
                return mimetypes.guess_type(path)[0] or "", read_file(str(path))
        return None

    return find
