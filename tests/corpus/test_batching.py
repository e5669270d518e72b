from corpusmill.corpus.batching import fetch_batches
from corpusmill.corpus.listing import Entry
from corpusmill.io.items import Item, Unreadable


def cells(texts):
    return [Entry(str(n), (Item(str(n), text=text),)) for n, text in enumerate(texts)]


def test_every_document_is_in_one_handful_in_order(tmp_path):
    batches = list(fetch_batches(cells(["short"] * 70), tmp_path))
    assert [len(batch.ids) for batch in batches] == [32, 32, 6]
    assert [id for batch in batches for id in batch.ids] == [str(n) for n in range(70)]


def test_large_documents_are_not_held_together(tmp_path):
    large = "x" * 1_000_000
    batches = fetch_batches(cells(["short", large, large, "short"]), tmp_path)
    assert [batch.ids for batch in batches] == [["0", "1"], ["2"], ["3"]]


def test_a_fault_stops_its_own_document_and_no_other(tmp_path):
    def refuse_b(text):
        if text == "b":
            raise Unreadable("skipped", "it is b")
        return text

    missing = Entry("gone", (Item("gone", "gone.txt"),))
    [batch] = fetch_batches([missing, *cells("abc")], tmp_path)
    done = batch.then(lambda fetched: fetched.contents[0]).then(refuse_b).then(str.upper)
    gone, a, b, c = done.outcomes
    assert (gone.status, a, b.detail, c) == ("failed", "A", "it is b", "C")
