"""Every format of a document. A new one is a module with a `Format`, and a line here."""

from corpusmill.io.formats import mhtml, plain
from corpusmill.io.formats.format import Form, Format

FORMATS = [
    plain.HTML,
    mhtml.MHTML,
    plain.XML,
    plain.TEXT,
]
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
_CONVERTING = [each for each in FORMATS if each.convert]
_TITLES = [each.title for each in FORMATS if each.title]
# For messages, as in "HTML, XML or text".
READABLE = f"{', '.join(_TITLES[:-1])} or {_TITLES[-1]}"
_BYTES_LOOKED_AT = 10_000


def form_by_name(name: str) -> Form | None:
    return own.form if (own := _by_name(name)) else None


def converted(content: bytes, name: str) -> tuple[bytes, Form | None]:
    """A file's content as HTML, XML or text, and which of them its format or name says it is."""
    named, start = _by_name(name), content[:_BYTES_LOOKED_AT]
    for each in _CONVERTING:
        if each.convert and (each.recognises(start) if each.recognises else each is named):
            return each.convert(content), each.form
    return content, named.form if named else None


def _by_name(name: str) -> Format | None:
    _, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    return BY_SUFFIX.get(dot + suffix)
