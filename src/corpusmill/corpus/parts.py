"""The content of one file or table cell, and whether that is a page, XML or plain text."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import unescape

from corpusmill.corpus.html import HtmlTree
from corpusmill.corpus.trees import Tree
from corpusmill.io.decoding import mend
from corpusmill.io.formats.format import Converted, Form
from corpusmill.io.formats.signs import with_signs_escaped

_HTML_TAG = re.compile(
    r"<(!doctype html|html|head|body|title|meta|br|p|div|table|li|h[1-6]|img|a(?=\s+href))[\s/>]"
    r"|</(a|b|i|u|em|strong|span|font|script)>",
    re.IGNORECASE,
)
_WHOLE_PAGE = re.compile(r"<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_MAY_BE_MORE = re.compile("[<&\r\n]")
_ENTITY = re.compile(r"&#?\w{1,31};")
_FIELD = r"[A-Za-z][\w-]*(?: [A-Z]\w*)?:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*"
_RESPONSE = re.compile(rf"(?:HTTP/\d[^\n]*\n(?:{_FIELD})*(?:\r?\n)?)+")
_FIELDS = re.compile(rf"(?:{_FIELD})+")
_SERVER_FIELD = re.compile(r"^(server|last-modified):", re.IGNORECASE | re.MULTILINE)
_CONTENT_FIELD = re.compile(r"^content-(type: *\w+/|length: *\d)", re.IGNORECASE | re.MULTILINE)
_WEB_FIELD = re.compile(r"^(content-\w+|date|expires|mime-version):", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Part:
    source: str
    form: Form
    # As `Converted` has them.
    encoding: str | None = None
    note: str | None = None
    title: str = ""

    @cached_property
    def tree(self) -> Tree | None:
        if self.form == "text":
            return None
        if self.form != "xml":
            return HtmlTree(self.source)
        from corpusmill.corpus.xml import XmlTree  # Beautiful Soup is slow to load

        return XmlTree(self.source)


def read_part(given: str | Converted, form: Form | None = None) -> Part:
    """`form` is what the file's name or format says it is. Its content can say otherwise."""
    own = Converted(given) if isinstance(given, str) else given
    source = mend(own.source)
    if form != "structured":
        source, form = _sniffed(source, form)
    return Part(source, form, own.encoding, own.note, own.title)


def is_bare(text: str) -> bool:
    """Whether a cell is surely plain text on one line, which `read_part` would leave as it is."""
    return not _MAY_BE_MORE.search(text) and mend(text) is text


def _sniffed(source: str, form: Form | None) -> tuple[str, Form]:
    body = _without_response_header(source, is_page=form in ("html", "xml"))
    start = body[:1000].lstrip().lower()
    if form == "xml" or (form is None and start.startswith("<?xml") and "<html" not in start):
        return body, "xml"
    if form == "html" or start.startswith(("<!doctype html", "<html")):
        return body, "html"
    if form is None and _HTML_TAG.search(body):
        return body if _WHOLE_PAGE.search(body) else with_signs_escaped(body), "html"
    return _ENTITY.sub(_character, body) if "&" in body else body, "text"


def _character(entity: re.Match[str]) -> str:
    """Only a whole name counts, though a browser would also read the &not of &nothing;."""
    found = unescape(entity[0])
    return found if len(found) <= 2 else entity[0]


def _without_response_header(source: str, *, is_page: bool) -> str:
    """Cut off the header that a server sent. Its date and software can give a label away.

    A review may open with "Server:" too, so in a text it takes a status line, or a field that only
    servers send and one that says what they sent.
    """
    if response := _RESPONSE.match(source):
        return source[response.end() :]
    if not (header := _FIELDS.match(source)):
        return source
    fields, body = header[0], source[header.end() :]
    if is_page or (_WHOLE_PAGE.search(body) and _SERVER_FIELD.search(fields)):
        return body if _SERVER_FIELD.search(fields) or _WEB_FIELD.search(fields) else source
    return body if _SERVER_FIELD.search(fields) and _CONTENT_FIELD.search(fields) else source
