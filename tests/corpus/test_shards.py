from corpusmill.corpus.shards import Entry, assign_shards
from corpusmill.io.items import Item


def entries(ids):
    return [Entry(id, (Item(id, text="x" * 2_000_000),)) for id in ids]


def members(shards):
    return {name: "".join(entry.id for entry in own) for name, own in shards.items()}


def test_documents_stay_in_their_shards_and_new_ones_open_new_shards():
    first = members(assign_shards(entries("bcdex"), set("bcde"), {}, {}))
    assert first == {"labelled-00001": "bc", "labelled-00002": "de", "unlabelled-00001": "x"}
    before = {name: list(ids) for name, ids in first.items()}
    second = members(assign_shards(entries("abdexy"), set("abde"), {}, before))
    assert second == first | {"labelled-00001": "b", "labelled-00003": "a", "unlabelled-00002": "y"}


def test_a_newly_labelled_document_is_copied_until_most_of_its_shard_is_labelled():
    def after(before, labelled):
        places = {name: list(ids) for name, ids in before.items()}
        return members(assign_shards(entries("abcd"), set(labelled), {}, places))

    start = {"unlabelled-00001": "abcd"}
    one = after(start, "b")
    assert one == start | {"copied-00001": "b"}
    assert after(one, "ab") == one | {"copied-00002": "a"}
    assert after(one, "") == start
    assert after(one, "abc") == {
        "labelled-00001": "ab",
        "labelled-00002": "c",
        "unlabelled-00001": "d",
    }
