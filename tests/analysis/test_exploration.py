import pytest
from builders import extracted
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from studies import invent_rows

from corpusmill.analysis.excerpts import in_context
from corpusmill.analysis.exploration import collocations


def test_collocations_equal_nltks_log_likelihood():
    text = " new york ".join(row["text"] for row in invent_rows(40))
    expected = dict(
        BigramCollocationFinder.from_words(text.split()).score_ngrams(
            BigramAssocMeasures.likelihood_ratio
        )
    )
    found = collocations(extracted([text]).features.terms["words"], 5)
    assert found[0][:2] == ("new york", 39)
    assert [score for *_, score in found] == pytest.approx(
        [expected[tuple(pair.split())] for pair, *_ in found]
    )


@pytest.mark.parametrize("term", ["cat ran", "cat run", "in /number4/"])
def test_a_term_is_found_in_context(term):
    assert (
        in_context(term, "The Cat, ran; cats running in 1999")
        == "The Cat, ran; cats running in 1999"
    )
