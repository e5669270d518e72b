"""Chooses a block's vocabulary and weights its counts."""

from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray, Sparse, divide, with_values
from corpusmill.config.features import Pruning, Weighting
from corpusmill.errors import UserError
from corpusmill.features.terms import TermCounts


@dataclass(frozen=True)
class Weights:
    weighting: Weighting
    columns: IntArray
    idf: FloatArray

    def apply(self, terms: TermCounts) -> Sparse:
        counts = terms.counts[:, self.columns]
        per_row = np.diff(counts.indptr)
        values = counts.data.astype(float)
        match self.weighting:
            case "binary":
                values = np.ones_like(values)
            case "frequency":
                values /= np.repeat(terms.lengths, per_row)
            case "tfidf_log2":
                values *= self.idf[counts.indices]
            case "tfidf":
                values = (1 + np.log(values)) * self.idf[counts.indices]
                lengths = np.sqrt(with_values(counts, values**2).sum(axis=1))
                values *= np.repeat(divide(1, lengths), per_row)
        return with_values(counts, values)


def learn_weights(training: Sparse, pruning: Pruning, block: str) -> Weights:
    size, width = training.shape
    documents = np.bincount(training.indices, minlength=width)
    occurrences = np.bincount(training.indices, training.data, minlength=width)
    kept = documents > 0
    for setting, passes in _tests(pruning, size, documents, occurrences).items():
        if kept.any() and not (kept & passes).any():
            raise UserError(
                f"No term is left in {size:,} training documents once features.{block}.{setting} "
                f"is applied; it is {getattr(pruning, setting):g}.\n"
                f"{'Lower' if setting.startswith('min') else 'Raise'} it, or label more documents."
            )
        kept &= passes
    columns = np.flatnonzero(kept)
    if pruning.max_terms:
        columns = np.sort(
            columns[np.argsort(-occurrences[columns], kind="stable")[: pruning.max_terms]]
        )
    if pruning.weighting == "tfidf_log2":
        idf = np.log2(size / documents[columns])
    else:
        idf = np.log((1 + size) / (1 + documents[columns])) + 1
    return Weights(pruning.weighting, columns.astype(np.int32), idf)


def _tests(
    pruning: Pruning, size: int, documents: IntArray, occurrences: IntArray
) -> dict[str, BoolArray]:
    low, high, shares = pruning.min_documents, pruning.max_documents, documents / size
    return {
        "min_documents": (shares if low < 1 else documents) >= low,
        "max_documents": (shares if high <= 1 else documents) <= high,
        "min_count": occurrences >= pruning.min_count,
        "max_count": occurrences <= (pruning.max_count or np.inf),
    }
