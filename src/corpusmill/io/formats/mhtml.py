"""A page that a browser saved as one file, with its pictures."""

import email
import re
from typing import cast

from corpusmill.io.formats.format import Converted, Format, Hints
from corpusmill.io.formats.mail import decode_part
from corpusmill.io.items import Unreadable

_START = re.compile(
    rb"(?=[\w-]+:)(?:[^\r\n]++\r?\n)*?content-type:\s*multipart/related"
    rb"|(?:From: [^\r\n]*saved by|Snapshot-Content-Location:)",
    re.IGNORECASE,
)


def _page(content: bytes, hints: Hints) -> Converted:
    parts = email.message_from_bytes(content).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise Unreadable("failed", "it is MHTML, but holds no page")
    return Converted.of(decode_part(page, hints))


def attachments(content: bytes) -> dict[str, tuple[str, bytes]]:
    """The media type and the bytes of each file that was saved with a page, by its address."""
    parts = email.message_from_bytes(content).walk() if _START.match(content) else ()
    return {
        str(address): (part.get_content_type(), cast("bytes", part.get_payload(decode=True)))
        for part in parts
        if (address := part["Content-Location"]) and not part.is_multipart()
    }


MHTML = Format(None, (".mht", ".mhtml"), "html", _page, _START.match)
