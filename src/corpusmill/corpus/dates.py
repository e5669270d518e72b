"""Dates as people, programs and other languages write them."""

import re
from collections import defaultdict
from datetime import UTC, date, datetime
from functools import cache, lru_cache

from dateutil import parser

# The days from 1970 to 2050, as a spreadsheet numbers them.
SERIAL_DATES = range(25_569, 55_153)
_DATE = re.compile(
    r"(\d{1,4}([-/.]) ?\d\d?\2 ?\d{1,4}|\d{4}-\d\d$|\d\d[a-z]{3}\d{4}\b"
    r"|(\w+,? )?(\d\d?(st|nd|rd|th|\.)?[- ])?[a-z]{3,9}\.?,?[- ]"
    r"(\d\d?(st|nd|rd|th)?,? )?\d{2,4}\b|\d{4}\.? [a-z]{3,9} \d\d?\b)",
    re.IGNORECASE,
)
_LOCALES = (
    "af ar bg ca cs da de de_AT el es et eu fa fi fr ga gl he hi hr hu id is it lt lv mk ms nb nl "
    "pl pt ro ru sk sl sq sr sr_Latn sv sw tr uk"
)
_FILLERS = "de del d da den le el à a às las um uhr om kl klo ore alle г года р року r roku m at"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WORD = re.compile(r"((?<=\d)(?:er|º|°))|([^\W\d_][^\s\d.,/:'’-]*(?:-feira)?)[.'’]?")
_WITH_UNITS = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(?:(\d\d?) ?[日일])?")
_YEAR = re.compile(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)|^\d\d?\W.+\W\d\d$")
_LONGEST = 60


def read_date(cell: str, *, day_first: bool) -> datetime | None:
    if (moment := _read(cell, day_first)) or len(cell) > _LONGEST or not _YEAR.search(cell):
        return moment
    return _read(english, day_first) if (english := _in_english(cell)) else None


def _read(cell: str, day_first: bool) -> datetime | None:
    if not _DATE.match(cell):
        return None
    year_first = bool(re.match(r"\d{4}", cell))
    try:
        moment = parser.parse(cell, dayfirst=day_first and not year_first, default=datetime.min)
    except (ValueError, OverflowError):
        return None
    # dateutil swaps day and month where the order asked for is impossible.
    leading = re.match(r"(\d\d?)[-/.] ?\d", cell)
    if leading and int(leading[1]) != (moment.day if day_first else moment.month):
        return None
    if moment.year == datetime.min.year:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@lru_cache(maxsize=4)
def _in_english(cell: str) -> str | None:
    """None if it has a word that is no part of a date in any of the languages."""
    if found := _WITH_UNITS.match(cell):
        return f"{found[1]}-{found[2]}-{found[3] or 1} {cell[found.end() :]}"
    words = [found[2].casefold() for found in _WORD.finditer(cell) if found[2]]
    if not words or any(word not in _words() for word in words):
        return None
    english = _WORD.sub(
        lambda found: f" {_words()[found[2].casefold()]} " if found[2] else "", cell
    )
    return " ".join(re.sub(r"(?<!\d)[-/.]|[-/.](?!\d)|,", " ", english).split())


@cache
def _words() -> dict[str, str]:
    """Each month's name in English, by its names in ICU's data. A weekday or a filler is "".

    A name that means two months, as the Polish and Croatian listopad does, is left out.
    """
    from icu4py.messageformat import MessageFormat

    def names(locale: str, pattern: str, day: date) -> list[str]:
        form = MessageFormat(f"{{day,date,{pattern}}}", f"{locale}@calendar=gregorian")
        written = form.format({"day": datetime(day.year, day.month, day.day, 12)})
        return [
            each.split()[-1].split("’")[-1].rstrip(".").casefold() for each in written.split("|")
        ]

    months, others = defaultdict(set), _FILLERS.split()
    for locale in _LOCALES.split():
        for number, month in enumerate(_MONTHS, 1):
            for name in names(locale, "MMMM|MMM|LLLL", date(2001, number, 15)):
                months[name].add(month)
        for day in range(1, 8):
            others += names(locale, "EEEE|EEE", date(2001, 1, day))
    clear = {name: own.pop() for name, own in months.items() if len(own) == 1}
    return dict.fromkeys(set(others) - months.keys(), "") | clear
