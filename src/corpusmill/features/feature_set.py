"""The raw features of a set of documents."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, FloatArray, IntArray, offsets
from corpusmill.errors import UserError
from corpusmill.features.graph import Placement
from corpusmill.features.terms import TermCounts, merge_counts

# A typed column for each of a few named features.
Table = dict[str, Column]
# What a block gives for each of its parts: counts, a table, dense vectors or texts.
Parts = Mapping[str, TermCounts | Table | FloatArray | Column]


@dataclass(frozen=True)
class FeatureSet:
    """Each mapping is by the name of a block's part."""

    ids: list[str]
    values: dict[str, Table] = field(default_factory=dict)
    terms: dict[str, TermCounts] = field(default_factory=dict)
    placement: Placement | None = None
    # Of shape (documents, dimensions).
    vectors: dict[str, FloatArray] = field(default_factory=dict)
    texts: dict[str, Column] = field(default_factory=dict)
    # Where documents are cut into passages: the parts of the text again, with a row for each
    # passage, and how many passages each document has. They go wherever their document goes.
    passages: "FeatureSet | None" = None
    n_passages: IntArray | None = None

    @classmethod
    def of(cls, ids: list[str], parts: Parts) -> "FeatureSet":
        def those(kind: type) -> dict[str, Any]:
            return {name: part for name, part in parts.items() if isinstance(part, kind)}

        return cls(ids, those(dict), those(TermCounts), None, those(np.ndarray), those(pa.Array))

    @property
    def parts(self) -> Parts:
        return {**self.values, **self.terms, **self.vectors, **self.texts}

    @property
    def vocabularies(self) -> dict[str, Column]:
        return {part: each.vocabulary for part, each in self.terms.items()}

    def with_parts(self, parts: Parts) -> "FeatureSet":
        """The same documents, with these parts in place of its own."""
        return replace(FeatureSet.of(self.ids, parts), placement=self.placement)

    def only(self, parts: Collection[str]) -> "FeatureSet":
        own = self.with_parts({name: each for name, each in self.parts.items() if name in parts})
        return own.with_passages(self.passages and self.passages.only(parts), self.n_passages)

    def with_passages(self, passages: "FeatureSet | None", counts: IntArray | None) -> "FeatureSet":
        if passages is None or not passages.parts:
            return self
        return replace(self, passages=passages, n_passages=counts)

    def by_passage(self) -> "FeatureSet":
        """What models learn from and score. A passage has its document's other features."""
        if self.passages is None:
            return self
        others = self.only(self.parts.keys() - self.passages.parts.keys())
        return join_parts([others.take(self.for_passages(np.arange(len(self.ids)))), self.passages])

    def for_passages(self, values: IntArray) -> IntArray:
        """Each document's value, for each of its rows in `by_passage`."""
        return values if self.n_passages is None else values.repeat(self.n_passages, axis=0)

    def by_document(self, scores: FloatArray) -> FloatArray:
        """Each document's mean of the scores, of shape (rows of `by_passage`, any)."""
        if self.n_passages is None or not len(scores):
            return scores
        return np.add.reduceat(scores, offsets(self.n_passages)[:-1]) / self.n_passages[:, None]

    def take(self, rows: IntArray) -> "FeatureSet":
        taken = FeatureSet(
            [self.ids[row] for row in rows],
            {
                part: {name: column.take(rows) for name, column in table.items()}
                for part, table in self.values.items()
            },
            {part: counts.take(rows) for part, counts in self.terms.items()},
            self.placement and self.placement.take(rows),
            {part: vectors[rows] for part, vectors in self.vectors.items()},
            {part: texts.take(rows) for part, texts in self.texts.items()},
        )
        if self.passages is None or self.n_passages is None:
            return taken
        counts = self.n_passages[rows]
        shifts = offsets(self.n_passages)[rows] - offsets(counts)[:-1]
        return taken.with_passages(
            self.passages.take(np.arange(counts.sum()) + shifts.repeat(counts)), counts
        )

    def without(self, ids: Collection[str]) -> "FeatureSet":
        rows = np.flatnonzero([id not in ids for id in self.ids])
        return self if len(rows) == len(self.ids) else self.take(rows)

    def aligned(self, vocabularies: Mapping[str, Column]) -> "FeatureSet":
        """A copy whose parts have exactly the given terms as their columns, in that order."""
        terms = {
            block: each.aligned(vocabularies[block])
            for block, each in self.terms.items()
            if block in vocabularies
        }
        passages = self.passages and self.passages.aligned(vocabularies)
        return replace(self, terms=terms, passages=passages)

    def pruned(self) -> "FeatureSet":
        """A copy without the terms that none of its documents has."""
        terms = {block: each.pruned() for block, each in self.terms.items()}
        passages = self.passages and self.passages.pruned()
        return replace(self, terms=terms, passages=passages)

    def table(self) -> pa.Table:
        named = [(block, name) for block, table in self.values.items() for name in table]
        columns = [self.values[block][name] for block, name in named]
        return pa.table([pa.array(self.ids, pa.string()), *columns], ["id", *column_titles(named)])


def column_titles(features: Sequence[tuple[str, str]]) -> list[str]:
    """Each feature's name, after its block's if an earlier column has that name already."""
    taken, titles = Counter(["id"]), []
    for block, name in features:
        titles.append(f"{block}.{name}" if taken[name] else name)
        taken[name] += 1
    return titles


def join_parts(blocks: Sequence[FeatureSet]) -> FeatureSet:
    """Put different blocks of the same documents side by side. The first gives the placement."""
    parts = {name: part for each in blocks for name, part in each.parts.items()}
    cut = [each.passages for each in blocks if each.passages]
    counts = next((each.n_passages for each in blocks if each.passages), None)
    return blocks[0].with_parts(parts).with_passages(join_parts(cut) if cut else None, counts)


def merge_features(shards: Sequence[FeatureSet], min_documents: Mapping[str, int]) -> FeatureSet:
    """Join shards with rows and terms in sorted order, so that their history leaves no trace."""
    merged = _stacked(shards, min_documents)
    if cut := [each.passages for each in shards if each.passages]:
        counts = np.concatenate([each.n_passages for each in shards if each.n_passages is not None])
        passages = _stacked(cut, {}).aligned(merged.vocabularies)
        merged = merged.with_passages(passages, counts)
    order = sorted(range(len(merged.ids)), key=merged.ids.__getitem__)
    return merged.take(np.array(order, dtype=int))


def _stacked(shards: Sequence[FeatureSet], min_documents: Mapping[str, int]) -> FeatureSet:
    return FeatureSet(
        [id for shard in shards for id in shard.ids],
        {
            block: {
                name: join_columns(name, [shard.values[block][name] for shard in shards])
                for name in columns
            }
            for block, columns in shards[0].values.items()
        },
        {
            block: merge_counts(
                [shard.terms[block] for shard in shards], min_documents.get(block, 1)
            )
            for block in shards[0].terms
        },
        None,
        {part: np.vstack([each.vectors[part] for each in shards]) for part in shards[0].vectors},
        {part: pa.concat_arrays([each.texts[part] for each in shards]) for part in shards[0].texts},
    )


def join_columns(name: str, parts: Sequence[Column]) -> Column:
    common = common_type(name, (part.type for part in parts))
    return pa.concat_arrays([part.cast(common) for part in parts])


def common_type(name: str, of_shards: Iterable[pa.DataType]) -> pa.DataType:
    """A Python feature's type is known only from all of its values."""
    types = set(of_shards) - {pa.null()}
    if len(types) > 1 and pa.string() in types:
        raise UserError(
            f"The feature {name} is used as a number, but it is text for some documents.\n"
            "Make its function return one kind of value, or None where there is none."
        )
    return pa.float64() if len(types) > 1 else next(iter(types), pa.null())
