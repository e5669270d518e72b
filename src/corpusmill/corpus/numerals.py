"""Numbers as people write them."""

import math
import re
from functools import cache

from corpusmill.config.section import Decimal

_CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF)\b"
_GROUP_MARKS = "'’\u00a0\u202f\u2009"
_IN_TEXT = re.compile(
    rf"(?P<sign>(?<!\w)[-−][$€£¥₹]?)?"
    rf"(?P<digits>\d+(?:[.,]\d+|[{_GROUP_MARKS}]\d{{3}}(?!\d))*|(?<![\w.])\.\d+)"
    r"(?P<multiple>[kKM]\b)?"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MULTIPLES = {None: 1, "k": 1000, "K": 1000, "M": 1_000_000}


@cache
def _pattern(decimal: Decimal) -> re.Pattern[str]:
    mark, group = (r"\.", ",") if decimal == "point" else (",", ".")
    thousands = rf"[1-9]\d{{0,2}}(?:[{group} {_GROUP_MARKS}]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+−]?)\s*(?=.?\d)(?P<whole>{thousands}|{lakhs}|\d*)(?:{mark}(?P<part>\d*))?"
        r"(?P<power>[eE][-+]?\d+)?\s*(?P<percent>%?)"
    )


def read_number(cell: str, decimal: Decimal) -> float | None:
    """The number that a whole cell holds under one convention, if it holds one."""
    bare = re.sub(_CURRENCY, "", cell.translate(_FULL_WIDTH)).strip()
    if bare.startswith("(") and bare.endswith(")"):  # an accountant's minus
        bare = f"-{bare[1:-1].strip()}"
    found = _pattern(decimal).fullmatch(bare)
    if not found:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    power = int((found["power"] or "e0")[1:]) - (2 if found["percent"] else 0)
    value = float(f"{found['sign'].replace('−', '-')}0{whole}.{found['part'] or 0}e{power}")
    return value if math.isfinite(value) else None


def first_number(text: str, decimal: Decimal | None = None) -> float | None:
    """The first number in running text. `decimal` settles forms such as 1,234; point otherwise."""
    found = _IN_TEXT.search(text)
    if not found:
        return None
    digits = found["digits"]
    order: tuple[Decimal, ...] = ("comma", "point") if decimal == "comma" else ("point", "comma")
    readings = [read_number(digits, convention) for convention in order]
    readings.append(read_number(re.split(r"\D", digits)[0], "point"))  # as in 1.2.3
    value = next((reading for reading in readings if reading is not None), None)
    if value is None:
        return None
    return value * _MULTIPLES[found["multiple"]] * (-1 if found["sign"] else 1)
