from datetime import date

import pytest

from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.groupings import group_by


def names(kind, values):
    cells = {str(row): value for row, value in enumerate(values) if value is not None}
    found = group_by(SheetColumn(kind, cells), list(map(str, range(len(values)))))
    return found.names, [found.names[code] for code in found.codes]


def test_spellings_are_one_group_and_blanks_come_last():
    levels, own = names("category", ["Lab", None, "b10", "lab", "Lab", "b9"])
    assert levels == ["b9", "b10", "Lab", "(blank)"]
    assert own == ["Lab", "(blank)", "b10", "Lab", "Lab", "b9"]


def test_years_stand_as_they_are_and_many_numbers_fall_into_round_ranges():
    assert names("number", [2001.0, 1997.0])[0] == ["1997", "2001"]
    levels, own = names("number", [n / 10 for n in range(100)])
    assert (len(levels), own[29], own[30]) == (10, "2 to under 3", "3 to under 4")


@pytest.mark.parametrize(
    ("days", "first"),
    [(20, "1999-12-31"), (400, "1999-12"), (1500, "1999 Q4"), (5000, "1999"), (30_000, "1990s")],
)
def test_dates_fall_into_periods_that_suit_their_span(days, first):
    start = (date(1999, 12, 31) - date(1970, 1, 1)).days
    assert names("date", [float(start + day) for day in range(days)])[0][0] == first
