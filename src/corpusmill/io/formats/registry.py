"""Every format of a document. A new one is a module with a `Format`, and a line here."""

import re

from corpusmill.io.formats import json_document, mail, markdown, mhtml, office, pdf, plain
from corpusmill.io.formats.format import Converted, Form, Format, Hints, as_it_is
from corpusmill.io.items import Item, Unreadable

FORMATS = [
    plain.HTML,
    pdf.PDF,
    office.OFFICE,
    markdown.MARKDOWN,
    mail.MAIL,
    mhtml.MHTML,
    json_document.JSON,
    plain.XML,
    plain.TEXT,
]
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
_BY_MEDIA_TYPE = {name: each for each in FORMATS for name in each.media_types}
_RECOGNISED = [(each.recognises, each) for each in FORMATS if each.recognises]
_TITLES = [each.title for each in FORMATS if each.title]
# For messages, as in "HTML, XML or text".
READABLE = f"{', '.join(_TITLES[:-1])} or {_TITLES[-1]}"
_BYTES_LOOKED_AT = 10_000
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z]")


def format_by_name(name: str) -> Format | None:
    _, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    return BY_SUFFIX.get(dot + suffix)


def format_by_type(content_type: str) -> Format | None:
    return _BY_MEDIA_TYPE.get(content_type.partition(";")[0].strip().lower())


def format_of(item: Item) -> Format | None:
    """What its archive or its name says that it is."""
    return format_by_type(item.content_type) if item.content_type else format_by_name(item.id)


def convert(content: bytes, item: Item, hints: Hints) -> tuple[Converted, Form | None]:
    """A file's source, and its form if its first bytes, its archive or its name tell that."""
    if charset := _CHARSET.search(item.content_type or ""):
        hints = hints._replace(charset=charset[1])
    own = _format(content[:_BYTES_LOOKED_AT], format_of(item))
    if own is None:
        return as_it_is(content, hints), None
    try:
        converted = own.convert(content, hints)
        return converted, "text" if converted.is_plain else own.form
    except (ValueError, RecursionError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise Unreadable("failed", f"it is damaged ({cause})") from None


def _format(start: bytes, named: Format | None) -> Format | None:
    if named and named.recognises and named.recognises(start):
        return named
    for recognises, each in _RECOGNISED:
        if recognises(start):
            return each
    # Such as a server's error page under the name of a PDF, or a page that Word saved as .doc.
    is_misnamed = named and named.recognises and _MARKUP.match(start)
    return None if is_misnamed or not start else named
