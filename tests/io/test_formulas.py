import pytest

from corpusmill.io.formulas import disarm, restore


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@me", " =x", "\tx", "'=x"])
def test_a_formula_is_quoted_and_reads_back(text):
    assert disarm(text) == f"'{text}"
    assert restore(disarm(text)) == text


@pytest.mark.parametrize("text", ["-1", "+2.5", "-1e-5", "plain", "'tis", ""])
def test_numbers_and_plain_text_stay_as_they_are(text):
    assert restore(text) == disarm(text) == text
