"""Cuts the documents into shards. A document stays in its shard from run to run."""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from corpusmill.corpus.document import form_by_name
from corpusmill.corpus.items import LARGEST_DOCUMENT, Item, digest

# A shard's budget, in bytes of markup: a few seconds of work, and a few hundred MB of memory.
_BUDGET = 16_000_000
_COST_PER_DOCUMENT = 1_000
_UNPACKED = 5  # how much a gzipped file usually grows
_COST_OF_TEXT = 4  # most of a page's bytes are markup, which is cheap

# A file's size, times of modification and change, and digest, by its path.
Hashes = dict[str, tuple[int, int, int, str]]


@dataclass(frozen=True, slots=True)
class Entry:
    """One document of a shard's listing."""

    id: str
    items: tuple[Item, ...]


def hash_files(root: Path, items: Sequence[Item], known: Hashes) -> Hashes:
    """Hash each file whose size or times have changed. One that cannot be read has no digest."""
    hashes = {}
    for path in filter(None, (item.path for item in items)):
        try:
            status = os.stat(os.path.join(root, path))  # noqa: PTH116, PTH118 (twice as fast)
            state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if path in known and known[path][:3] == state:
                hashes[path] = known[path]
            elif stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_DOCUMENT:
                hashes[path] = (*state, digest((root / path).read_bytes()))
        except OSError:
            continue  # extraction meets the same fault, and reports it
    return hashes


def with_digests(entry: Entry, hashes: Hashes) -> Entry:
    items = [
        Item(item.id, item.path, None, hashes[item.path][3]) if item.path in hashes else item
        for item in entry.items
    ]
    return Entry(entry.id, tuple(items))


def is_labelled(shard: str) -> bool:
    return shard.startswith("labelled")


def assign_shards(
    entries: Sequence[Entry], labelled: Collection[str], hashes: Hashes, before: Mapping[str, str]
) -> dict[str, list[Entry]]:
    """Keep each document in the shard that it had `before`, and open new shards for the rest."""
    shards = defaultdict(list)
    new: dict[bool, list[Entry]] = {True: [], False: []}
    for entry in entries:
        shard = before.get(entry.id)
        if shard and is_labelled(shard) == (entry.id in labelled):
            shards[shard].append(entry)
        else:
            new[entry.id in labelled].append(entry)
    for has_label, prefix in ((True, "labelled"), (False, "unlabelled")):
        names = (name for n in count(1) if (name := f"{prefix}-{n:05}") not in shards)
        for batch in batches(new[has_label], hashes):
            shards[next(names)] = batch
    return dict(sorted(shards.items()))


def batches(entries: Sequence[Entry], hashes: Hashes) -> Iterator[list[Entry]]:
    """Cut the entries into runs of about equal cost, each within the budget."""
    costs = [sum(_cost(item, hashes) for item in entry.items) for entry in entries]
    if not costs:
        return
    share = sum(costs) / -(-sum(costs) // _BUDGET)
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
    is_page = form_by_name(item.id) == "html" or item.id.startswith("http")
    return _COST_PER_DOCUMENT + size * (1 if is_page else _COST_OF_TEXT)
