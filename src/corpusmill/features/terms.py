"""Counts of terms by document. Every fold's matrix is cut from these, with no new count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusmill.arrays import Column, IntArray, Sparse
from corpusmill.features.tokens import encode


@dataclass(frozen=True)
class TermCounts:
    vocabulary: Column
    counts: Sparse
    # The number of tokens in each document, which pruning the vocabulary must not change.
    lengths: IntArray

    def take(self, rows: IntArray) -> "TermCounts":
        return TermCounts(self.vocabulary, self.counts[rows], self.lengths[rows])

    def pruned(self) -> "TermCounts":
        used = np.bincount(self.counts.indices, minlength=len(self.vocabulary)) > 0
        counts = _moved(self.counts, np.cumsum(used) - 1, int(used.sum()))
        return TermCounts(self.vocabulary.filter(used), counts, self.lengths)

    def single_words(self) -> "TermCounts":
        return self.aligned(
            self.vocabulary.filter(pc.invert(pc.match_substring(self.vocabulary, " ")))
        )

    def aligned(self, vocabulary: Column) -> "TermCounts":
        """The same documents, with a column for each of the given terms and no others."""
        places = pc.index_in(self.vocabulary, vocabulary).fill_null(-1).to_numpy()
        return TermCounts(vocabulary, _moved(self.counts, places, len(vocabulary)), self.lengths)


def tally(rows: IntArray, columns: IntArray, shape: tuple[int, int]) -> Sparse:
    ones = np.ones(len(rows), dtype=np.int32)
    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    # Rows mostly come in order, so by way of columns nothing needs sorting.
    return sparse.coo_array((ones, places), shape=shape).tocsc().tocsr()


def count_named(documents: Sequence[Mapping[str, int]]) -> TermCounts:
    """From each document's counts by term."""
    vocabulary, codes = encode(pa.array([term for own in documents for term in own], pa.string()))
    counts = np.fromiter((count for own in documents for count in own.values()), np.int32)
    starts = np.cumsum([0, *map(len, documents)], dtype=np.int32)
    matrix = sparse.csr_array((counts, codes.copy(), starts), (len(documents), len(vocabulary)))
    return TermCounts(vocabulary, matrix, matrix.sum(axis=1))


def count_ngrams(
    units: Column,
    codes: IntArray,
    rows: IntArray,
    runs: IntArray,
    n_rows: int,
    longest: int,
    joiner: str = " ",
) -> TermCounts:
    """Count the n-grams of a stream of units. An n-gram lies within one of the stream's `runs`.

    An n-gram is a pair of integers, a shorter n-gram and a unit, so only the distinct ones are
    ever spelled out.
    """
    names, matrices = [units], [tally(rows, codes, (n_rows, len(units)))]
    starts, grams = np.arange(len(codes)), codes
    for extra in range(1, longest):
        fits = starts + extra < len(codes)
        fits[fits] = runs[starts[fits]] == runs[starts[fits] + extra]
        if not fits.any():
            break
        starts = starts[fits]
        keys = grams[fits].astype(np.int64) * len(units) + codes[starts + extra]
        distinct, grams = encode(pa.array(keys))
        heads, tails = np.divmod(distinct.to_numpy(), len(units))
        names.append(pc.binary_join_element_wise(names[-1].take(heads), units.take(tails), joiner))
        matrices.append(tally(rows[starts], grams, (n_rows, len(distinct))))
    counts = sparse.hstack(matrices, format="csr")
    return TermCounts(pa.concat_arrays(names), counts, np.bincount(rows, minlength=n_rows))


def merge_counts(shards: Sequence[TermCounts], min_documents: int = 1) -> TermCounts:
    """Stack the shards' rows over one sorted vocabulary, without the terms that are too rare."""
    vocabulary, codes = encode(pa.chunked_array([shard.vocabulary for shard in shards]))
    shard_codes = np.split(codes, np.cumsum([len(shard.vocabulary) for shard in shards])[:-1])
    documents = np.zeros(len(vocabulary), dtype=np.int64)
    for shard, own in zip(shards, shard_codes, strict=True):
        np.add.at(documents, own, np.bincount(shard.counts.indices, minlength=len(own)))
    # If none is common enough, keep them all, so that pruning can say which setting is at fault.
    enough = documents >= (min_documents if (documents >= min_documents).any() else 1)
    kept = np.flatnonzero(enough)
    kept = kept[pc.sort_indices(vocabulary.take(kept)).to_numpy()]
    places = np.full(len(vocabulary), -1, dtype=np.int32)
    places[kept] = np.arange(len(kept))
    matrices = [
        _moved(shard.counts, places[own], len(kept))
        for shard, own in zip(shards, shard_codes, strict=True)
    ]
    lengths = np.concatenate([shard.lengths for shard in shards])
    return TermCounts(vocabulary.take(kept), sparse.vstack(matrices, format="csr"), lengths)


def _moved(counts: Sparse, places: IntArray, width: int) -> Sparse:
    """Move each column to its new place, and drop those whose place is -1."""
    columns = places.astype(np.int32)[counts.indices]
    kept = columns >= 0
    starts = np.concatenate([[0], np.cumsum(kept)])[counts.indptr].astype(np.int32)
    moved = sparse.csr_array((counts.data[kept], columns[kept], starts), (counts.shape[0], width))
    return moved.tocsc().tocsr()  # which sorts each row in linear time
