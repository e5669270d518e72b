"""Counts of terms by document. Every fold's matrix is cut from these, with no new count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corpusmill.arrays import Column, IntArray, Sparse, offsets, owners, sorted_with_order
from corpusmill.features.tokens import encode, rough_hashes


@dataclass(frozen=True)
class TermCounts:
    vocabulary: Column
    counts: Sparse
    # The number of tokens in each document, which pruning the vocabulary must not change.
    lengths: IntArray

    def take(self, rows: IntArray) -> "TermCounts":
        return TermCounts(self.vocabulary, self.counts[rows], self.lengths[rows])

    def pruned(self) -> "TermCounts":
        is_used = _documents(self) > 0
        used, places = np.flatnonzero(is_used), is_used.cumsum(dtype=np.int32) - 1
        cells = (self.counts.data, places.take(self.counts.indices), self.counts.indptr)
        counts = sparse.csr_array(cells, (len(self.lengths), len(used)))
        return TermCounts(self.vocabulary.take(used), counts, self.lengths)

    def single_words(self) -> "TermCounts":
        return self.aligned(
            self.vocabulary.filter(pc.invert(pc.match_substring(self.vocabulary, " ")))
        )

    def aligned(self, vocabulary: Column) -> "TermCounts":
        """The same documents, with a column for each of the given terms and no others."""
        if vocabulary.equals(self.vocabulary) and self.counts.has_sorted_indices:
            return self
        places = pc.index_in(self.vocabulary, vocabulary).fill_null(-1).to_numpy()
        return TermCounts(vocabulary, _moved(self.counts, places, len(vocabulary)), self.lengths)


def _documents(terms: TermCounts) -> IntArray:
    """How many have each term."""
    return np.bincount(terms.counts.indices, minlength=len(terms.vocabulary))


def tally(rows: IntArray, columns: IntArray, shape: tuple[int, int]) -> Sparse:
    ones = np.ones(len(rows), dtype=np.int32)
    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    # Rows mostly come in order, so by way of columns nothing needs sorting.
    return sparse.coo_array((ones, places), shape=shape).tocsc().tocsr()


def tally_stream(codes: IntArray, row_starts: IntArray, width: int) -> sparse.csc_array:
    """How often each code occurs in each row of a stream, by column. It needs no sorting."""
    cells = (np.ones(len(codes), dtype=np.int32), codes, row_starts.astype(np.int32))
    counts = sparse.csr_array(cells, (len(row_starts) - 1, width)).tocsc()
    counts.sum_duplicates()
    return counts


def count_named(documents: Sequence[Mapping[str, int]]) -> TermCounts:
    """A matrix of counts, from a mapping of term to count for each document."""
    vocabulary, codes = encode(pa.array([term for own in documents for term in own], pa.string()))
    counts = np.fromiter((count for own in documents for count in own.values()), np.int32)
    starts = offsets(list(map(len, documents)))
    matrix = sparse.csr_array((counts, codes.copy(), starts), (len(documents), len(vocabulary)))
    return TermCounts(vocabulary, matrix, matrix.sum(axis=1))


def count_ngrams(
    units: Column,
    codes: IntArray,
    row_starts: IntArray,
    run_starts: IntArray,
    longest: int,
    joiner: str = " ",
) -> TermCounts:
    """Count the n-grams of a stream of units, by row. An n-gram lies within one run of the stream.

    An n-gram is a pair of integers, a shorter n-gram and a unit, so only the distinct ones are
    ever spelled out. Sorting those pairs puts each one's occurrences together, as a column.
    """
    rows, n_rows = owners(row_starts), len(row_starts) - 1
    goes_on = np.ones(len(codes) + 1, dtype=bool)
    goes_on[run_starts] = False
    width = len(units).bit_length()
    names, matrices = [units], [tally_stream(codes, row_starts, len(units))]
    grams, ends = codes, np.arange(len(codes))
    for _ in range(1, longest):
        fits = goes_on[1:].take(ends)
        ends = ends[fits] + 1
        if not len(ends):
            break
        keys, order = sorted_with_order(grams[fits].astype(np.int64) << width | codes.take(ends))
        ends, starts = ends.take(order), _run_starts(keys)
        distinct, grams = keys.take(starts[:-1]), owners(starts)
        heads, tails = names[-1].take(distinct >> width), units.take(distinct & (1 << width) - 1)
        names.append(pc.binary_join_element_wise(heads, tails, joiner))
        cells = (np.ones(len(ends), dtype=np.int32), rows.take(ends), starts)
        matrices.append(sparse.csc_array(cells, (n_rows, len(distinct))))
        matrices[-1].sum_duplicates()
    counts = sparse.hstack(matrices, format="csc").tocsr()
    return TermCounts(pa.concat_arrays(names), counts, np.diff(row_starts).astype(int))


def _run_starts(values: IntArray) -> IntArray:
    """The `offsets` of the runs of equal values."""
    opens = np.ones(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=opens[1:-1])
    return np.flatnonzero(opens).astype(np.int32)


def merge_counts(shards: Sequence[TermCounts], min_documents: int = 1) -> TermCounts:
    """Stack the shards' rows over one sorted vocabulary, without the terms that are too rare."""
    if min_documents > 1 and any(_documents(x).max(initial=0) >= min_documents for x in shards):
        shards = _without_lone_terms(shards)
    vocabulary, codes = encode(pa.chunked_array([shard.vocabulary for shard in shards]))
    shard_codes = np.split(codes, np.cumsum([len(shard.vocabulary) for shard in shards])[:-1])
    documents = np.zeros(len(vocabulary), dtype=np.int64)
    for shard, own in zip(shards, shard_codes, strict=True):
        np.add.at(documents, own, _documents(shard))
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


def _without_lone_terms(shards: Sequence[TermCounts]) -> Sequence[TermCounts]:
    """Most terms are in one document only. A rough hash finds most such, and spares naming them."""
    size = 1 << sum(8 * len(shard.vocabulary) for shard in shards).bit_length()
    slots = [rough_hashes(shard.vocabulary) & size - 1 for shard in shards]
    is_seen, is_shared = np.zeros((2, size), dtype=bool)
    for shard, own in zip(shards, slots, strict=True):
        is_shared[own[(_documents(shard) > 1) | is_seen[own]]] = True
        is_seen[own] = True
    kept = [np.flatnonzero(is_shared[own]) for own in slots]
    return [
        TermCounts(shard.vocabulary.take(own), shard.counts[:, own], shard.lengths)
        for shard, own in zip(shards, kept, strict=True)
    ]


def _moved(counts: Sparse, places: IntArray, width: int) -> Sparse:
    """Move each column to its new place, and drop those whose place is -1."""
    staying = places[places >= 0]
    if (np.diff(staying) > 0).all() and counts.has_sorted_indices:
        left = counts if len(staying) == len(places) else counts[:, np.flatnonzero(places >= 0)]
        cells = (left.data, staying.astype(np.int32).take(left.indices), left.indptr)
        return sparse.csr_array(cells, (counts.shape[0], width))
    columns = places.astype(np.int32).take(counts.indices)
    kept = np.flatnonzero(columns >= 0)
    cells = (
        counts.data.take(kept),
        columns.take(kept),
        kept.searchsorted(counts.indptr).astype(np.int32),
    )
    moved = sparse.csr_array(cells, (counts.shape[0], width))
    return moved.tocsc().tocsr()  # which sorts each row in linear time
