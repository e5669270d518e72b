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
