"""Replaces the features by their leading components."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from corpusmill.arrays import FloatArray, column_variances
from corpusmill.config.sections import Reducing
from corpusmill.preprocessing.matrix import Matrix


@dataclass(frozen=True)
class Reduction:
    # A row for each feature, and a column for each component.
    loadings: FloatArray
    offsets: FloatArray

    def project(self, matrix: Matrix) -> FloatArray:
        return matrix.values @ self.loadings - self.offsets

    def apply(self, matrix: Matrix) -> Matrix:
        values = sparse.csr_array(self.project(matrix))
        return replace(matrix, values=values, widths={"components": values.shape[1]})


def learn_reduction(matrix: Matrix, settings: Reducing, seed: int) -> Reduction | None:
    """Fit SVD or PCA, with fewer components than the matrix has rows or columns.

    Rows that are all alike have no direction to find, so they all get one component of zero.
    """
    from sklearn.decomposition import PCA, TruncatedSVD

    count = min(settings.components, min(matrix.values.shape) - 1)
    if count < 1 or not matrix.values.nnz:
        return None
    if not column_variances(matrix.values).any():
        return Reduction(np.zeros((matrix.values.shape[1], 1)), np.zeros(1))
    with np.errstate(invalid="ignore"):  # the shares of variance, unused here, may be 0 / 0
        if settings.method == "svd":
            svd = TruncatedSVD(count, algorithm="arpack", tol=1e-4, random_state=seed)
            return Reduction(svd.fit(matrix.values).components_.T.copy(), np.zeros(count))
        pca = PCA(count, svd_solver="arpack", tol=1e-4, random_state=seed).fit(matrix.values)
    return Reduction(pca.components_.T.copy(), pca.components_ @ pca.mean_)
