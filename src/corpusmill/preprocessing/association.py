"""How strongly each column of a matrix goes with a target."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from corpusmill.arrays import (
    FloatArray,
    IntArray,
    Sparse,
    column_totals,
    column_variances,
    divide,
    quantile_bins,
    with_values,
)
from corpusmill.features.terms import tally
from corpusmill.preprocessing.matrix import Matrix

_BINS = 4
_CELLS_AT_ONCE = 4_000_000


def document_frequency(matrix: Matrix) -> FloatArray:
    return np.bincount(matrix.values.indices, minlength=matrix.values.shape[1]).astype(float)


def chi_square(matrix: Matrix, *partitions: IntArray) -> FloatArray:
    """Pearson's statistic without continuity correction. scikit-learn's `chi2` is another test.

    A partition gives each row's class. Of several, each column takes the one that suits it best.
    """
    scores = np.zeros(matrix.values.shape[1])
    for columns, tables, observed in _tables(matrix, partitions):
        expected = _expected(observed)
        own = _totals(divide((observed - expected) ** 2, expected))
        scores[columns] = np.maximum(scores[columns], own[tables])
    return scores


def mutual_information(matrix: Matrix, *partitions: IntArray) -> FloatArray:
    """Each column's mutual information with the class, or information gain, in nats."""
    scores = np.zeros(matrix.values.shape[1])
    for columns, tables, observed in _tables(matrix, partitions):
        ratios = np.where(observed > 0, divide(observed, _expected(observed)), 1)
        own = _totals(observed * np.log(ratios)) / len(matrix)
        scores[columns] = np.maximum(scores[columns], own[tables])
    return scores


def pearson(values: Sparse, target: FloatArray) -> FloatArray:
    """Each column's correlation with the target, or a row of them for each of its columns."""
    if target.ndim > 1 and np.isin(target, (0, 1)).all():
        products = column_totals(target, values) - np.outer(target.mean(axis=0), values.sum(axis=0))
    else:
        products = (target - target.mean(axis=0)).T @ values
    spreads = np.multiply.outer(target.std(axis=0), np.sqrt(column_variances(values)))
    return np.clip(divide(products / len(target), spreads), -1, 1)


def spearman(values: Sparse, target: FloatArray) -> FloatArray:
    ranked_target = _ranks_around_zero(sparse.csr_array(target[:, None])).toarray()[:, 0]
    return pearson(_ranks_around_zero(values), ranked_target)


def presence(matrix: Matrix) -> Sparse:
    """Whether each term occurs, beside the other features' values as they are."""
    values = matrix.values
    if not matrix.is_value.any():
        return with_values(values, np.ones(values.nnz))
    return with_values(values, np.where(matrix.is_value[values.indices], values.data, 1.0))


def _ranks_around_zero(values: Sparse) -> Sparse:
    """Each value's rank in its column less the rank of 0, which keeps the matrix sparse."""
    by_column = values.tocsc(copy=True)
    by_column.eliminate_zeros()
    filled = np.diff(by_column.indptr)
    column = np.repeat(np.arange(len(filled)), filled)
    order = np.lexsort((by_column.data, column))
    data = by_column.data[order]
    opens = np.ones(len(data), dtype=bool)
    opens[1:] = (data[1:] != data[:-1]) | (column[1:] != column[:-1])
    starts = np.flatnonzero(opens)
    middles = (starts + np.append(starts[1:], len(data))) / 2
    below = middles[np.cumsum(opens) - 1] - by_column.indptr[column]
    negatives = np.bincount(column[data < 0], minlength=len(filled))[column]
    zeros = (values.shape[0] - filled)[column]
    by_column.data[order] = below - negatives + np.sign(data) * zeros / 2
    return by_column.tocsr()


def _totals(tables: FloatArray) -> FloatArray:
    """Each table's sum. NumPy rounds least when what it adds lies side by side."""
    return np.ascontiguousarray(tables.transpose(2, 0, 1)).sum(axis=(1, 2))


def _expected(observed: FloatArray) -> FloatArray:
    rows, columns = observed.sum(axis=1, keepdims=True), observed.sum(axis=0, keepdims=True)
    return rows * columns / rows.sum(axis=0, keepdims=True)


def _tables(
    matrix: Matrix, partitions: Sequence[IntArray]
) -> Iterator[tuple[IntArray, IntArray, FloatArray]]:
    """For each partition, columns, which table each has, and counts by level, class and table.

    A level is absent or present, or a number's bin. Rare terms share a few tables between them.
    """
    marks = with_values(matrix.values, np.ones(matrix.values.nnz))
    terms, others = np.flatnonzero(~matrix.is_value), np.flatnonzero(matrix.is_value)
    by_column = matrix.values[:, others].tocsc()
    binned = [_levels(by_column[:, [place]].toarray()[:, 0]) for place in range(len(others))]
    documents = document_frequency(matrix)
    for classes in partitions:
        sizes = np.bincount(classes)
        # The largest class has what the others leave, which spares most of the rows.
        rows = np.flatnonzero(classes != sizes.argmax())
        present = (tally(classes[rows], rows, (len(sizes), len(classes))) @ marks).T.tocsr()
        factors = np.random.default_rng(0).integers(2**64, size=len(sizes), dtype=np.uint64)
        hashes = present.astype(np.uint64) @ factors + documents.astype(np.uint64)
        for columns in np.array_split(terms, len(terms) * len(sizes) // _CELLS_AT_ONCE + 1):
            distinct, tables = np.unique(hashes[columns], return_inverse=True)
            having = np.zeros(len(distinct), dtype=int)
            having[tables] = columns
            counts = np.ascontiguousarray(present[having].toarray().T)
            counts[sizes.argmax()] = documents[having] - counts.sum(axis=0)
            yield columns, tables, np.stack([counts, sizes[:, None] - counts])
        for place, levels in enumerate(binned):
            table = tally(levels, classes, (levels.max() + 1, len(sizes))).toarray()
            yield others[place : place + 1], np.zeros(1, dtype=int), table[..., None].astype(float)


def _levels(values: FloatArray) -> IntArray:
    distinct, places = np.unique(values, return_inverse=True)
    return places if len(distinct) <= _BINS else quantile_bins(values, _BINS)
