"""Finds a table's header below any title, and the further header rows that some programs write."""

import re
from collections import Counter
from collections.abc import Sequence

Row = list[str]
_NUMERIC = re.compile(r"\s*[-+]?\d")
_RULE = re.compile(r"\s*(:?-{3,}:?|:-+:?|-+:)?\s*")
_ORANGE_TYPE = re.compile(r"c|d|s|t|continuous|discrete|string|text|time|basket|\S+( \S+)+|")
_ORANGE_ROLE = re.compile(r"((class|meta|weight|ignore|[cmwi]|\S+=\S*)( |$))*")


def find_header(rows: Sequence[Row], matches: Sequence[int]) -> tuple[tuple[int, int], int]:
    """How well a reading of the file fits, and which of its first rows is the header.

    `matches` are how many of the names that the study asks for each row has.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    counts = Counter(filter(None, widths))
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    fits = []
    for place, (row, width) in enumerate(zip(rows, widths, strict=True)):
        below = rows[place + 1] if place + 1 < len(rows) else []
        fits.append((matches[place], min(width + _lacks_a_title(row, width, below), usual)))
    return (max(fits), fits.index(max(fits))) if fits else ((0, 0), 0)


def _lacks_a_title(row: Row, width: int, below: Row) -> bool:
    """Whether it may be a header in which one column has no title, as pandas' and R's row names."""
    if not width or not below or len(row) not in (len(below), len(below) - 1):
        return False
    has_numbers = [any(map(_NUMERIC.match, each)) for each in (row, below)]
    is_first = len(row) == len(below) and not row[0].strip() and bool(below[0].strip())
    return is_first or (width > 1 and has_numbers == [False, True])


def count_further_headers(header: Row, rows: Sequence[Row]) -> int:
    """How many of the rows that follow the header, blank ones too, are no data."""
    first, second = [*rows[:2], [], []][:2]
    for count, row in enumerate((first, second), 1):
        if any(cell.startswith('{"ImportId":') for cell in row):  # Qualtrics
            return count
    if any("---" in cell or ":-" in cell for cell in first) and all(map(_RULE.fullmatch, first)):
        return 1  # Markdown
    is_typed = any(first) and all(map(_ORANGE_TYPE.fullmatch, first))
    if is_typed and all(map(_ORANGE_ROLE.fullmatch, second)):
        named = {*first, *second} & {"continuous", "discrete", "string", "class", "meta"}
        return 2 if named else 0
    # Qualtrics' older files spell the names out in a second row, as "Response ID" for ResponseId.
    repeated = (
        _bare(title) == _bare(cell) != "" for title, cell in zip(header, first, strict=False)
    )
    return int(sum(repeated) >= 2)


def _bare(title: str) -> str:
    return re.sub(r"[\W\d_]", "", title).casefold()
