"""Puts unlike blocks on one footing, for the models that measure lengths and distances."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, IntArray, column_variances, divide, with_values
from corpusmill.features.registry import (
    PARTS,
    TABLE_PARTS,
)
from corpusmill.preprocessing.matrix import Matrix


@dataclass(frozen=True)
class Balance:
    """(x - centre) * factor. Only columns that are mostly filled have a centre."""

    factors: FloatArray
    centred: IntArray
    centres: FloatArray

    def apply(self, matrix: Matrix) -> Matrix:
        values = matrix.values
        if len(self.centred):
            size, width = len(matrix), len(self.centred)
            starts = np.arange(size + 1, dtype=np.int32) * width
            shifts = (np.tile(self.centres, size), np.tile(self.centred, size), starts)
            values = values - sparse.csr_array(shifts, shape=values.shape)
        return matrix.holding(with_values(values, values.data * self.factors[values.indices]))


def learn_balance(matrix: Matrix, rates: list[str]) -> Balance | None:
    """`rates` are the blocks of relative frequencies, which are standardised as in stylometry."""
    is_value, is_rate = matrix.is_value, matrix.in_blocks(rates)
    if not is_rate.any() and (is_value.all() or not is_value.any()):
        return None
    variances = column_variances(matrix.values)
    factors = np.where(is_rate, divide(1, np.sqrt(variances * is_rate.sum())), 1.0)
    of_terms = (variances * factors**2)[~is_value].sum()
    for block in TABLE_PARTS:
        own = matrix.in_blocks([block])
        if of_terms and variances[own].any():
            factors[own] = np.sqrt(PARTS[block].variance_share * of_terms / variances[own].sum())
    filled = np.bincount(matrix.values.indices, minlength=len(factors)) > len(matrix) / 2
    centred = np.flatnonzero(filled & (is_value | is_rate)).astype(np.int32)
    return Balance(factors, centred, matrix.values[:, centred].mean(axis=0))
