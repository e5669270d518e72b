"""What a format must provide. It is one module, and one line of `registry.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from corpusmill.io.decoding import Decoded, decode

# What every document is read as. A structured one, such as a PDF, is HTML of our own making: it
# has headings, but its markup is not its author's.
Form = Literal["html", "xml", "structured", "text"]
GUESSED = "its encoding was guessed"


class Hints(NamedTuple):
    """What is known of a file beside its bytes."""

    # The encoding that its container gives it, and the one for files that do not say theirs.
    charset: str | None = None
    assumed: str | None = None
    # The field that holds a JSON file's text.
    text_field: str = "text"

    def decode(self, content: bytes) -> Decoded:
        return decode(content, self.charset, self.assumed)


class Converted(NamedTuple):
    source: str
    encoding: str | None = None
    # Why the text may be wrong or incomplete.
    note: str | None = None
    # A title that is no part of the text, as in a file's properties.
    title: str = ""
    # Whether it is plain text, though others of its format are not.
    is_plain: bool = False

    @classmethod
    def of(cls, decoded: Decoded, source: str | None = None) -> "Converted":
        note = GUESSED if decoded.is_guess else None
        return cls(decoded.text if source is None else source, decoded.encoding, note)


def as_it_is(content: bytes, hints: Hints) -> Converted:
    return Converted.of(hints.decode(content))


@dataclass(frozen=True)
class Format:
    # Its name in messages that list what is read. None if another's name covers it.
    title: str | None
    suffixes: tuple[str, ...]
    form: Form
    # Turns a file into that form. It may raise `Unreadable`, or a ValueError for damage.
    convert: Callable[[bytes, Hints], Converted] = as_it_is
    # Tells such a file by its first bytes, whatever it is called.
    recognises: Callable[[bytes], object] | None = None
    # As a server names it. A WARC file's records of any other type are skipped.
    media_types: tuple[str, ...] = ()
    # Whether it is slow to convert, and mostly not text.
    is_binary: bool = False
