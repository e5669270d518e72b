"""Cuts the documents into shards. A document stays in its shard from run to run."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import BoolArray, Column, IntArray, sorted_with_order
from corpusmill.corpus.listing import Entries, Items
from corpusmill.io.formats.registry import format_of
from corpusmill.io.items import Item

# A shard's budget, in bytes of markup: a few seconds of work, and a few hundred MB of memory.
_BUDGET = 16_000_000
_LEAST_FOR_A_CORE = 2_000_000
_COST_PER_DOCUMENT = 1_000
_UNPACKED = 5  # how much a gzipped file usually grows
_COST_OF_TEXT = 4  # most of a page's bytes are markup, which is cheap
_KINDS = ("copied", "labelled", "unlabelled")


@dataclass(frozen=True)
class Places:
    """Which shards each document is in."""

    ids: Column
    # For each kind of shard, the number of the document's; 0 if it is in none.
    numbers: dict[str, IntArray]

    @classmethod
    def recall(cls, path: Path) -> "Places":
        """None at all, if the file is missing or damaged."""
        with suppress(OSError, ValueError, KeyError, StopIteration, pa.ArrowException):
            (table := pa.ipc.open_stream(path.read_bytes()).read_next_batch()).validate(full=True)
            return cls(table["id"], {kind: table[kind].to_numpy() for kind in _KINDS})
        return cls(pa.array([], pa.large_string()), dict.fromkeys(_KINDS, np.zeros(0, np.uint32)))

    def as_bytes(self) -> bytes:
        table, file = pa.record_batch({"id": self.ids, **self.numbers}), pa.BufferOutputStream()
        with pa.ipc.new_stream(file, table.schema) as writer:
            writer.write_batch(table)
        return bytes(file.getvalue())

    def shards(self) -> dict[str, IntArray]:
        """The rows of each shard's documents, in the order of the shards' names."""
        found: dict[str, IntArray] = {}
        for kind in _KINDS:
            rows = np.flatnonzero(self.numbers[kind])
            numbers, order = sorted_with_order(self.numbers[kind][rows])
            starts = np.flatnonzero(np.diff(numbers, prepend=0))
            for number, own in zip(numbers[starts], np.split(rows[order], starts)[1:], strict=True):
                found[_name(kind, number)] = own
        return found

    def shard_of(self, id: str) -> str:
        row = self.ids.index(id).as_py()
        return next(_name(x, self.numbers[x][row]) for x in _KINDS[1:] if self.numbers[x][row])

    def numbers_of(self, ids: Column) -> dict[str, IntArray]:
        if ids.equals(self.ids):
            return self.numbers
        rows = pc.index_in(ids, self.ids).fill_null(-1).to_numpy()
        return {kind: np.append(own, np.uint32(0))[rows] for kind, own in self.numbers.items()}


def _name(kind: str, number: int) -> str:
    return f"{kind}-{number:05}"


def is_labelled(shard: str) -> bool:
    return shard.startswith(("labelled", "copied"))


def is_copy(shard: str) -> bool:
    """Whether its documents are also in the unlabelled shards that they started in."""
    return shard.startswith("copied")


def assign_shards(entries: Entries, has_label: BoolArray, root: Path, before: Places) -> Places:
    """Keep each document in the shard that it had `before`, and open new shards for the rest.

    One that gets a label stays, and the models get a copy of it. If it left, each round of labels
    would have most of the corpus read again. They do leave once they are most of their shard.
    """
    earlier = before.numbers_of(entries.ids)
    homes, sizes = earlier["unlabelled"], np.bincount(before.numbers["unlabelled"], minlength=1)
    has_few = 2 * np.bincount(homes[has_label], minlength=len(sizes)) <= sizes
    is_copied = has_label & (homes > 0) & has_few[homes]
    belongs = (is_copied, has_label & ~is_copied, ~has_label | is_copied)
    numbers = {}
    for kind, is_member in zip(_KINDS, belongs, strict=True):
        own = numbers[kind] = earlier[kind] * is_member
        taken, new = set(np.unique(own).tolist()), np.flatnonzero(is_member & (own == 0))
        free = (number for number in count(1) if number not in taken)
        for rows in batches(entries.take(new), root):
            own[new[rows]] = next(free)
    return Places(entries.ids, numbers)


def batches(entries: Entries, root: Path, cores: int = 2) -> Iterator[IntArray]:
    """The rows of runs of about equal cost, each within the budget.

    There is one for each of the `cores`, as far as the work repays that.
    """
    if not len(entries):
        return
    costs = np.concatenate([_costs(each, root) for each in entries.items.batches()])
    spent = costs.cumsum()[entries.starts[1:] - 1]
    fewest = int(np.clip(spent[-1] // _LEAST_FOR_A_CORE, 1, cores))
    share, start = spent[-1] / max(fewest, -(-spent[-1] // _BUDGET)), 0
    while start < len(spent):
        end = int(spent.searchsorted(np.ceil(share).astype(int) + (start and spent[start - 1]))) + 1
        yield np.arange(start, min(end, len(spent)))
        start = end


def _costs(items: Items, root: Path) -> IntArray:
    if (texts := items.column("text")).null_count:
        return np.array([_cost(item, root) for item in items])
    return _COST_PER_DOCUMENT + _COST_OF_TEXT * pc.utf8_length(texts).to_numpy()


def _cost(item: Item, root: Path) -> int:
    size = item.span[1] if item.span else len(item.text or "")
    if item.path and not item.span:
        with suppress(OSError):  # which extraction will report
            size = min(os.stat(os.path.join(root, item.path)).st_size, _BUDGET)  # noqa: PTH116, PTH118
    size *= _UNPACKED if item.id.endswith(".gz") else 1
    own = format_of(item) if item.text is None else None
    is_mostly_text = not (own and (own.form == "html" or own.is_binary))
    return _COST_PER_DOCUMENT + size * (_COST_OF_TEXT if is_mostly_text else 1)
