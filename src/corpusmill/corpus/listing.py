"""Lists of documents, held as columns: an object for each would take several times the memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic_core import from_json, to_json

from corpusmill.arrays import BoolArray, Column, IntArray, offsets
from corpusmill.io.items import Item

_ITEMS_AT_ONCE = 20_000
_TYPES = dict.fromkeys(Item._fields, pa.large_string()) | {"span": pa.list_(pa.int64())}


class Entry(NamedTuple):
    """One document. It has several items if documents.combine_by has joined them."""

    id: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Items:
    # By the field of `Item`. One that is not here has its default in every item.
    columns: Mapping[str, Column]
    # The rows of those columns that are meant, so that choosing some copies no text.
    rows: IntArray

    @classmethod
    def of_columns(cls, **columns: Column | Sequence[Any]) -> "Items":
        arrays = {name: pa.array(own, _TYPES[name]) for name, own in columns.items()}
        return cls(arrays, np.arange(len(arrays["id"])))

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Items":
        columns = zip(Item._fields, zip(*items, strict=True), strict=False)
        return cls.of_columns(**{"id": (), **dict(columns)})

    @classmethod
    def joined(cls, parts: Sequence["Items"]) -> "Items":
        names = [name for name in Item._fields if any(name in each.columns for each in parts)]
        return cls.of_columns(
            **{name: pa.concat_arrays([each.column(name) for each in parts]) for name in names}
        )

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Item]:
        for batch in self.batches():
            yield from map(Item._make, zip(*map(batch.values, Item._fields), strict=False))

    @cached_property
    def ids(self) -> Column:
        return self.column("id")

    @property
    def paths(self) -> list[str]:
        return self.column("path").drop_null().to_pylist() if "path" in self.columns else []

    def column(self, name: str) -> Column:
        if name in self.columns:
            return self.columns[name].take(self.rows)
        return pa.repeat(pa.scalar(Item._field_defaults[name], _TYPES[name]), len(self))

    def values(self, name: str) -> Iterable[Any]:
        if name not in self.columns:
            return repeat(Item._field_defaults[name], len(self))
        values = self.column(name).to_pylist()
        return [each and tuple(each) for each in values] if name == "span" else list(values)

    def take(self, rows: IntArray | slice) -> "Items":
        return replace(self, rows=self.rows[rows])

    def batches(self) -> Iterator["Items"]:
        starts = range(0, len(self), _ITEMS_AT_ONCE)
        return (self.take(slice(start, start + _ITEMS_AT_ONCE)) for start in starts)

    def with_columns(self, **columns: Column | Sequence[Any]) -> "Items":
        """A copy that has nothing of the rows that are not meant, and these columns instead."""
        kept = {name: self.column(name) for name in self.columns if name not in columns}
        return Items.of_columns(**kept, **columns)


@dataclass(frozen=True)
class Entries:
    ids: Column
    items: Items
    # Where each document's items start, and then where the last one's end.
    starts: IntArray

    @classmethod
    def each_of(cls, items: Items) -> "Entries":
        return cls(items.ids, items, np.arange(len(items) + 1))

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Entries":
        return cls(
            pa.array([each.id for each in entries], pa.large_string()),
            Items.of(item for each in entries for item in each.items),
            offsets([len(each.items) for each in entries]),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Entry]:
        items, ids = iter(self.items), self.ids.to_pylist()
        if len(self.items) == len(self):
            return map(Entry._make, zip(ids, zip(items), strict=True))
        sizes = np.diff(self.starts).tolist()
        return (Entry(id, tuple(islice(items, n))) for id, n in zip(ids, sizes, strict=True))

    def among(self, ids: Sequence[str]) -> BoolArray:
        """Which of the documents have one of these ids."""
        return pc.is_in(self.ids, pa.array(ids, pa.large_string())).to_numpy(zero_copy_only=False)

    def take(self, rows: IntArray) -> "Entries":
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = offsets(sizes)
        places = np.arange(starts[-1]) + (self.starts[rows] - starts[:-1]).repeat(sizes)
        return Entries(self.ids.take(rows), self.items.take(places), starts)

    def with_columns(self, **columns: Column | Sequence[Any]) -> "Entries":
        return replace(self, items=self.items.with_columns(**columns))

    def as_json(self) -> bytes:
        """A field that none of these items has is left out, whatever other documents have."""
        columns = {name: list(self.items.values(name)) for name in sorted(self.items.columns)}
        defaults = Item._field_defaults
        used = {x: own for x, own in columns.items() if own.count(defaults.get(x)) < len(own)}
        return to_json([self.ids.to_pylist(), used, self.starts.tolist()])


def read_listing(path: Path) -> Entries:
    ids, columns, starts = from_json(path.read_bytes())
    return Entries(pa.array(ids, pa.large_string()), Items.of_columns(**columns), np.array(starts))
