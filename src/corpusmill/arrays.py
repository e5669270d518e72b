"""Array types. A dataclass whose fields use them can be stored with `corpusmill.io.bundle`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic_core import core_schema


class _Stored:
    """Hands an array to the bundle that is being written, and keeps only its name in the JSON."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda name, info: info.context.fetch(name),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda array, info: info.context.keep(array), info_arg=True, when_used="unless-none"
            ),
        )


FloatArray: TypeAlias = Annotated[NDArray[np.float64], _Stored()]
SingleArray: TypeAlias = Annotated[NDArray[np.float32], _Stored()]
HalfArray: TypeAlias = Annotated[NDArray[np.float16], _Stored()]
IntArray: TypeAlias = Annotated[NDArray[np.integer[Any]], _Stored()]
BoolArray: TypeAlias = Annotated[NDArray[np.bool_], _Stored()]

if TYPE_CHECKING:
    import pyarrow
    import scipy.sparse

    Column: TypeAlias = pyarrow.Array
    Sparse: TypeAlias = scipy.sparse.csr_array
else:
    # Naming the real classes would cost start-up the time to import their libraries.
    Column = Annotated[object, _Stored()]
    Sparse = Annotated[object, _Stored()]


def row_of_each_value(matrix: Sparse) -> IntArray:
    return owners(matrix.indptr)


def with_values(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    """The same pattern of filled cells, holding other values."""
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> FloatArray:
    """Divide, giving `otherwise` wherever the divisor is zero."""
    result = np.full(np.broadcast(top, bottom).shape, otherwise)
    return np.divide(top, bottom, out=result, where=np.asarray(bottom) != 0)


def row_lengths(matrix: Sparse) -> FloatArray:
    return np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))


def unit_vectors(vectors: FloatArray) -> FloatArray:
    """Each row at length 1. A row of zeros stays as it is."""
    return divide(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))


def unit_rows(matrix: Sparse) -> Sparse:
    factors = np.repeat(divide(1, row_lengths(matrix)), np.diff(matrix.indptr))
    factors *= matrix.data
    return with_values(matrix, factors)


def column_variances(matrix: Sparse) -> FloatArray:
    """Exactly 0 for a constant column, whatever rounding leaves."""
    size, width = matrix.shape
    squares = np.bincount(matrix.indices, matrix.data**2, width) / size
    variances = squares - (np.bincount(matrix.indices, matrix.data, width) / size) ** 2
    return np.where(variances > 1e-12 * squares, variances, 0)


def column_totals(weights: FloatArray, matrix: Sparse) -> FloatArray:
    """`weights.T @ matrix`, sooner where most weights are 0, as those of many classes are."""
    from scipy import sparse

    if np.count_nonzero(weights) > weights.size / 4:
        return weights.T @ matrix
    return (sparse.csr_array(weights.T) @ matrix).toarray()


def offsets(sizes: Sequence[int] | IntArray) -> IntArray:
    """Where runs of these sizes start when laid end to end, and then where the last one ends."""
    starts = np.zeros(len(sizes) + 1, dtype=np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners(starts: IntArray) -> IntArray:
    """The run that each place lies in, from the runs' `offsets`."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def sorted_with_order(keys: IntArray) -> tuple[IntArray, IntArray]:
    """Keys from 0 up in a stable order, and the place that each had."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting keys that carry their places in their low bits is several times as fast.
    packed, order = np.left_shift(keys, bits, dtype=np.int64), np.arange(len(keys))
    packed |= order
    packed.sort()
    np.bitwise_and(packed, (1 << bits) - 1, out=order)
    packed >>= bits
    return packed, order


def descending(values: FloatArray, digits: int) -> IntArray:
    """Positions from the highest value down. Values equal to so many digits keep their order."""
    return np.argsort(-values.round(digits), kind="stable")


def quantile_bins(values: FloatArray, bins: int) -> IntArray:
    """Each value's bin, of about equal size where ties allow; -1 where it is missing."""
    known = values[~np.isnan(values)]
    edges = np.quantile(known, np.arange(1, bins) / bins, method="lower") if len(known) else known
    return np.where(np.isnan(values), -1, np.searchsorted(edges, values))


def highest_first(values: FloatArray, most: int) -> IntArray:
    """The positions of the highest values above 0. The first wins a tie."""
    values = values.round(12)
    floor = np.partition(values, -most)[-most] if len(values) > most else 0
    among = np.flatnonzero((values >= floor) & (values > 0))
    return among[np.argsort(-values[among], kind="stable")[:most]]


def follows_from_earlier(columns: FloatArray) -> BoolArray:
    """Which columns are linear combinations of those before them. Rows must not be fewer."""
    triangle = np.asarray(np.linalg.qr(columns, mode="r"))
    return np.abs(triangle.diagonal()) <= 1e-9 * np.linalg.norm(columns, axis=0)


def is_known(truth: FloatArray) -> BoolArray:
    """Which documents have a label, whether that is one value or a row of them."""
    return ~np.isnan(truth if truth.ndim == 1 else truth[:, 0])


def same_rows(first: FloatArray, second: FloatArray) -> BoolArray:
    """Which documents have the same value, or the same row of values, in both."""
    return first == second if first.ndim == 1 else (first == second).all(axis=1)
