from datetime import datetime

import pytest

from corpusmill.corpus.cells import Cells
from corpusmill.corpus.numerals import first_number
from corpusmill.errors import UserError


def cells(*values, **options):
    return Cells("x", values, lambda position: f"row {position + 2}", **options)


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["$1,200", "(300)", "-$5"], [1200, -300, -5]),
        (["12%", "NA", "", "1e3"], [0.12, None, None, 1000]),
        (["1 234,5 €", "−2"], [1234.5, -2]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["12,34,567"], [1234567]),
        (["１２．５"], [12.5]),
    ],
)
def test_numbers_are_read_by_the_columns_convention(values, numbers):
    assert cells(*values).numbers() == numbers


def test_a_column_that_could_be_either_is_refused_until_the_config_says():
    with pytest.raises(UserError, match=r'row 3: x is "1,234", which could be 1234 or 1\.234'):
        cells("7", "1,234").numbers()
    with pytest.raises(UserError, match="could be"):
        cells("1.234", point_is_decimal=False).numbers()
    assert cells("1,234", decimal="comma").numbers() == [1.234]


def test_a_typing_slip_is_refused_with_its_row():
    with pytest.raises(UserError, match='row 3: x is "12o"'):
        cells("1", "12o").numbers()


@pytest.mark.parametrize(
    "values",
    [
        ["2008-03-07", "2008-03-20"],
        ["March 7, 2008", "20 Mar 2008"],
        ["07.03.2008", "20.03.2008"],
        ["3/7/08", "3/20/08"],
        ["2008-03-07T01:00:00+01:00", "20-Mar-08"],
    ],
)
def test_dates_are_read_however_they_are_spelled(values):
    assert cells(*values).dates() == [datetime(2008, 3, 7), datetime(2008, 3, 20)]


def test_dates_that_could_be_either_are_refused():
    with pytest.raises(UserError, match="01 February 2024 or 02 January 2024"):
        cells("01/02/2024").dates()


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("has 90,000,000 friends.", 90_000_000),
        ("Preis: 1.234,50 €", 1234.5),
        ("3,5 stars", 3.5),
        ("down -4.5 or 3", -4.5),
        ("mp3-player", 3),
        ("1.2K followers", 1200),
        ("pages 10-12", 10),
        ("none", None),
    ],
)
def test_the_first_number_in_running_text(text, number):
    assert first_number(text) == number


@pytest.mark.parametrize(
    "cell",
    [
        *("1. März 2019", "Freitag, 1. März 2019", "1er mars 2019", "1 de marzo de 2019"),
        *("1 марта 2019 г.", "1 marca 2019", "2019年3月1日", "2019. március 1.", "1-mrt-19"),
        *("01MAR2019", "Fri Mar 01 00:00:00 +0000 2019", "Fri, 1 Mar 2019 01:00:00 +0100"),
    ],
)
def test_dates_are_read_in_other_languages_and_from_other_programs(cell):
    assert cells(cell).dates() == [datetime(2019, 3, 1)]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("45300", "serial number"),
        ("1 listopad 2019", "as in 2024-02-01"),
        ("Season 2019", "not a date"),
    ],
)
def test_what_is_no_sure_date_is_refused_with_the_cause(cell, cause):
    with pytest.raises(UserError, match=cause):
        cells("2019-03-01", cell).dates()
