"""What every reader of tables gives: rows of text, among which a header is still to be found."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpusmill.io.decoding import decode

Rows = Iterator[list[str]]
# The title of a first column that has none, as pandas and R write it.
ROW_NAMES = "row_names"


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a worksheet, or a text file under one separator."""

    rows: Callable[[], Rows]
    # Whether 1.234 is sure to mean a little over one.
    point_is_decimal: bool = True
    # A quick and lenient reading, for finding the header. None if `rows` is that.
    glance: Callable[[], Rows] | None = None
    # Whether its first row is sure to be the header.
    has_header_first: bool = False
    worksheet: str | None = None
    is_hidden: bool = False
    # Of a text file, and whether that is a guess.
    encoding: str | None = None
    is_guess: bool = False


def as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, list):
        return "|".join(map(as_text, value)) if value else "[]"
    if isinstance(value, bytes):
        return decode(value).text
    # Half of a character, which JSON allows and a cut-off post often ends in, becomes "?".
    return "" if value is None else str(value).encode(errors="replace").decode()
