import unicodedata
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from corpusmill.features.tokens import segments, tokenise

BITS = [*"aZ9é.,'’-_ \n\t\xa0\u00ad\u202f好猫", "e\u0301", "ไทย", "U.S", "3.5"]
PARAGRAPHS = st.lists(st.sampled_from(BITS), max_size=8).map("".join)


def cut_alone(paragraph):
    pieces = unicodedata.normalize("NFC", paragraph).split()
    return [segment for piece in pieces for segment in segments(piece)]


@given(st.lists(st.lists(st.lists(PARAGRAPHS, max_size=3), max_size=2), max_size=3))
def test_cutting_many_texts_at_once_equals_cutting_each_alone(documents):
    tokens = tokenise(documents)
    stream = tokens.distinct.take(tokens.codes).to_pylist()
    parts = [part for document in documents for part in document]
    for starts, runs in (
        (tokens.paragraphs, [[paragraph] for part in parts for paragraph in part]),
        (tokens.parts, parts),
        (tokens.documents, [[each for part in own for each in part] for own in documents]),
    ):
        assert [stream[start:end] for start, end in pairwise(starts)] == [
            [segment for paragraph in run for segment in cut_alone(paragraph)] for run in runs
        ]
