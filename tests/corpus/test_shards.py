from pathlib import Path

from corpusmill.corpus.listing import Entries, Entry, Items, read_listing
from corpusmill.corpus.shards import Places, assign_shards, batches
from corpusmill.io.items import Item


def assigned(ids, labelled, before):
    entries = Entries.each_of(Items.of(Item(id, text="x" * 2_000_000) for id in ids))
    return assign_shards(entries, entries.among(list(labelled)), Path(), before)


def members(places):
    return {
        name: "".join(places.ids.take(own).to_pylist()) for name, own in places.shards().items()
    }


def test_documents_stay_in_their_shards_and_new_ones_open_new_shards(tmp_path):
    places = assigned("bcdex", "bcde", Places.recall(file := tmp_path / "places"))
    first = members(places)
    assert first == {"labelled-00001": "bc", "labelled-00002": "de", "unlabelled-00001": "x"}
    file.write_bytes(places.as_bytes())
    second = members(assigned("abdexy", "abde", Places.recall(file)))
    assert second == first | {"labelled-00001": "b", "labelled-00003": "a", "unlabelled-00002": "y"}
    for length in range(0, len(places.as_bytes()) - 16, 7):
        file.write_bytes(places.as_bytes()[:length])
        assert not members(Places.recall(file))


def test_a_newly_labelled_document_is_copied_until_most_of_its_shard_is_labelled(tmp_path):
    start = assigned("abcd", "", Places.recall(tmp_path / "none"))
    start.numbers["unlabelled"][:] = 1
    one = assigned("abcd", "b", start)
    assert members(one) == {"unlabelled-00001": "abcd", "copied-00001": "b"}
    assert one.shard_of("b") == "unlabelled-00001"
    assert members(assigned("abcd", "ab", one)) == members(one) | {"copied-00002": "a"}
    assert members(assigned("abcd", "", one)) == members(start)
    assert members(assigned("abcd", "abc", one)) == {
        "labelled-00001": "ab",
        "labelled-00002": "c",
        "unlabelled-00001": "d",
    }


def test_a_listing_holds_its_documents_whole_and_nothing_of_the_others(tmp_path):
    joined = Entry("both", (Item("a", "a", digest="1"), Item("b", span=(0, 5))))
    plain, broken = Entry("c", (Item("c", text=""),)), Entry("d", (Item("d", fault="damaged"),))
    every = Entries.of([joined, broken, plain])
    listing = every.take(every.among(["both", "c"]).nonzero()[0]).as_json()
    assert listing == Entries.of([joined, plain]).as_json()
    (tmp_path / "listing").write_bytes(listing)
    assert list(read_listing(tmp_path / "listing")) == [joined, plain]


def test_there_are_no_more_batches_than_the_work_repays():
    def count(size, cores):
        entries = Entries.each_of(Items.of(Item(str(n), text="x" * 250) for n in range(size)))
        return len(list(batches(entries, Path(), cores)))

    assert [count(1000, 64), count(4000, 64), count(4000, 2), count(24_000, 2)] == [1, 4, 2, 3]
