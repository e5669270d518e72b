"""Array types. A dataclass whose fields use them can be stored with `corpusmill.bundle`."""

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
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_values(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    """The same pattern of filled cells, holding other values."""
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> FloatArray:
    """Divide, giving `otherwise` wherever the divisor is zero."""
    result = np.full(np.broadcast(top, bottom).shape, otherwise)
    return np.divide(top, bottom, out=result, where=np.asarray(bottom) != 0)


def row_lengths(matrix: Sparse) -> FloatArray:
    return np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))


def unit_rows(matrix: Sparse) -> Sparse:
    factors = np.repeat(divide(1, row_lengths(matrix)), np.diff(matrix.indptr))
    return with_values(matrix, matrix.data * factors)


def column_variances(matrix: Sparse) -> FloatArray:
    """Exactly 0 for a constant column, whatever rounding leaves."""
    size, width = matrix.shape
    squares = np.bincount(matrix.indices, matrix.data**2, width) / size
    variances = squares - (np.bincount(matrix.indices, matrix.data, width) / size) ** 2
    return np.where(variances > 1e-12 * squares, variances, 0)
