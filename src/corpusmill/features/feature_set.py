"""The raw features of a set of documents."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column, IntArray
from corpusmill.errors import UserError
from corpusmill.features.blocks import VALUE_BLOCKS
from corpusmill.features.graph import Placement
from corpusmill.features.terms import TermCounts, merge_counts


@dataclass(frozen=True)
class FeatureSet:
    ids: list[str]
    # A typed column for each feature, by block and name.
    values: dict[str, dict[str, Column]]
    terms: dict[str, TermCounts]
    placement: Placement | None = None

    @property
    def vocabularies(self) -> dict[str, Column]:
        return {block: each.vocabulary for block, each in self.terms.items()}

    def only(self, blocks: Collection[str]) -> "FeatureSet":
        values = {block: each for block, each in self.values.items() if block in blocks}
        terms = {block: each for block, each in self.terms.items() if block in blocks}
        return replace(self, values=values, terms=terms)

    def take(self, rows: IntArray) -> "FeatureSet":
        return FeatureSet(
            [self.ids[row] for row in rows],
            {
                block: {name: column.take(rows) for name, column in columns.items()}
                for block, columns in self.values.items()
            },
            {block: counts.take(rows) for block, counts in self.terms.items()},
            self.placement and self.placement.take(rows),
        )

    def aligned(self, vocabularies: Mapping[str, Column]) -> "FeatureSet":
        """With just these terms, in their order, in each block that it has."""
        terms = {
            block: each.aligned(vocabularies[block])
            for block, each in self.terms.items()
            if block in vocabularies
        }
        return replace(self, terms=terms)

    def pruned(self) -> "FeatureSet":
        """Without the terms that none of its documents has."""
        return replace(self, terms={block: each.pruned() for block, each in self.terms.items()})

    def with_values(self, block: str, columns: dict[str, Column]) -> "FeatureSet":
        return replace(self, values=self.values | {block: columns})

    def table(self) -> pa.Table:
        blocks = [block for block in VALUE_BLOCKS if block in self.values]
        named = [(block, name) for block in blocks for name in self.values[block]]
        columns = [self.values[block][name] for block, name in named]
        return pa.table([pa.array(self.ids, pa.string()), *columns], ["id", *column_titles(named)])


def column_titles(features: Sequence[tuple[str, str]]) -> list[str]:
    """Each feature's name, after its block's if an earlier column has that name already."""
    taken, titles = Counter(["id"]), []
    for block, name in features:
        titles.append(f"{block}.{name}" if taken[name] else name)
        taken[name] += 1
    return titles


def merge_features(shards: Sequence[FeatureSet], min_documents: Mapping[str, int]) -> FeatureSet:
    """Join shards with rows and terms in sorted order, so that their history leaves no trace."""
    merged = FeatureSet(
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
        shards[0].placement,  # a network's documents come as one shard
    )
    order = sorted(range(len(merged.ids)), key=merged.ids.__getitem__)
    return merged.take(np.array(order, dtype=int))


def join_columns(name: str, parts: Sequence[Column]) -> Column:
    """Join a feature's values. A Python feature's type is known only from all of them."""
    types = {part.type for part in parts} - {pa.null()}
    if len(types) > 1 and pa.string() in types:
        raise UserError(
            f"The feature {name} is used as a number, but it is text for some documents.\n"
            "Make its function return one kind of value, or None where there is none."
        )
    common = pa.float64() if len(types) > 1 else next(iter(types), pa.null())
    return pa.concat_arrays([part.cast(common) for part in parts])
