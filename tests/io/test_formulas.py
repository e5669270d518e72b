import csv
import io

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusmill.io.formulas import DISARMED, disarm, restore
from corpusmill.io.tables import print_csv, print_rows


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@me", " =x", "\tx", "'=x"])
def test_a_formula_is_quoted_and_reads_back(text):
    assert disarm(text) == f"'{text}"
    assert restore(disarm(text)) == text


@pytest.mark.parametrize("text", ["-1", "+2.5", "-1e-5", "plain", "'tis", ""])
def test_numbers_and_plain_text_stay_as_they_are(text):
    assert restore(text) == disarm(text) == text


@given(
    st.lists(st.tuples(st.none() | st.text(), st.none() | st.floats(), st.none() | st.booleans()))
)
def test_a_table_is_written_as_its_rows_would_be(rows):
    kinds = {"text": pa.string(), "number": pa.float64(), "mark": pa.bool_()}
    table = pa.Table.from_pylist([dict(zip(kinds, x, strict=True)) for x in rows], pa.schema(kinds))
    print_csv(table, whole := io.StringIO())
    print_rows([list(kinds), *rows], by_row := io.StringIO())
    assert whole.getvalue() == by_row.getvalue()


@given(st.text("'-+=@ \t\r\u00a0a", max_size=5), st.sampled_from(",;\t|"))
def test_every_disarmed_cell_is_noticed_in_a_file(cell, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerow(["a", cell])
    assert restore(cell) == cell or DISARMED.search(file.getvalue().encode())
