"""Cuts the documents into shards. A document stays in its shard from run to run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from corpusmill.io.files import adapter
from corpusmill.io.formats.registry import format_of
from corpusmill.io.hashes import Hashes
from corpusmill.io.items import Item

# A shard's budget, in bytes of markup: a few seconds of work, and a few hundred MB of memory.
_BUDGET = 16_000_000
_COST_PER_DOCUMENT = 1_000
_UNPACKED = 5  # how much a gzipped file usually grows
_COST_OF_TEXT = 4  # most of a page's bytes are markup, which is cheap

# The ids in each shard, in the order of its listing.
Places = dict[str, list[str]]


class Entry(NamedTuple):
    """One document of a shard's listing."""

    id: str
    items: tuple[Item, ...]


def read_listing(path: Path, rows: Sequence[int] | None = None) -> list[Entry]:
    """All of a shard's entries, or those at some places."""
    entries = from_json(path.read_bytes())
    wanted = entries if rows is None else [entries[row] for row in rows]
    return adapter(list[Entry]).validate_python(wanted)


def with_digests(entry: Entry, hashes: Hashes) -> Entry:
    items = [
        Item(item.id, item.path, None, hashes[item.path][2]) if item.path in hashes else item
        for item in entry.items
    ]
    return Entry(entry.id, tuple(items))


def is_labelled(shard: str) -> bool:
    return shard.startswith(("labelled", "copied"))


def is_copy(shard: str) -> bool:
    """Whether its documents are also in the unlabelled shards that they started in."""
    return shard.startswith("copied")


def assign_shards(
    entries: Sequence[Entry], labelled: Collection[str], hashes: Hashes, before: Places
) -> dict[str, list[Entry]]:
    """Keep each document in the shard that it had `before`, and open new shards for the rest.

    One that gets a label stays, and the models get a copy of it. If it left, each round of labels
    would have most of the corpus read again. They do leave once they are most of their shard.
    """
    homes = {id: shard for shard, ids in before.items() if not is_copy(shard) for id in ids}
    copies = {id: shard for shard, ids in before.items() if is_copy(shard) for id in ids}
    n_labelled = Counter(homes.get(id) for id in labelled)
    shards = defaultdict(list)
    new: dict[str, list[Entry]] = {"labelled": [], "unlabelled": [], "copied": []}
    for entry in entries:
        home, has_label = homes.get(entry.id), entry.id in labelled
        if home and is_labelled(home) == has_label:
            shards[home].append(entry)
        elif home and has_label and 2 * n_labelled[home] <= len(before[home]):
            shards[home].append(entry)
            (shards[copies[entry.id]] if entry.id in copies else new["copied"]).append(entry)
        else:
            new["labelled" if has_label else "unlabelled"].append(entry)
    for prefix, own in new.items():
        names = (name for n in count(1) if (name := f"{prefix}-{n:05}") not in shards)
        for batch in batches(own, hashes):
            shards[next(names)] = batch
    return dict(sorted(shards.items()))


def batches(entries: Sequence[Entry], hashes: Hashes) -> Iterator[list[Entry]]:
    """Cut the entries into runs of about equal cost, each within the budget."""
    costs = [sum(_cost(item, hashes) for item in entry.items) for entry in entries]
    if not costs:
        return
    fewest = 1 + (sum(costs) > _BUDGET / 4)  # from there a second core repays a second job
    share = sum(costs) / max(fewest, -(-sum(costs) // _BUDGET))
    batch, spent = [], 0
    for entry, cost in zip(entries, costs, strict=True):
        batch.append(entry)
        spent += cost
        if spent >= share:
            yield batch
            batch, spent = [], 0
    if batch:
        yield batch


def _cost(item: Item, hashes: Hashes) -> int:
    size = (
        hashes[item.path][0]
        if item.path in hashes
        else item.span[1]
        if item.span
        else len(item.text or "")
    )
    size *= _UNPACKED if item.id.endswith(".gz") else 1
    own = format_of(item) if item.text is None else None
    is_mostly_text = not (own and (own.form == "html" or own.is_binary))
    return _COST_PER_DOCUMENT + size * (_COST_OF_TEXT if is_mostly_text else 1)
