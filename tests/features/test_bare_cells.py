from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.parsing import Parsing
from corpusmill.features.extraction import Extraction, extract
from corpusmill.io.items import Item

PIECES = ["<p>", "&amp;", "cafÃ©", "é", " ", "\n", "\r", "HTTP/1.1 200", "Server: a", "word"]


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join), max_size=5))
@example(["<p>first", " second ", "HTTP/1.1 200\n\nthird"])
def test_a_cell_is_read_alike_whether_or_not_it_goes_through_the_stages(cells):
    entries = [Entry(str(row), (Item(str(row), text=cell),)) for row, cell in enumerate(cells)]
    found = extract(entries, Path(), Extraction()).text
    assert found.ids.to_pylist() == [each.id for each in entries]
    assert found.contents.all() == [
        load_document(x, Path(), Parsing()).dismantle() for x in entries
    ]
