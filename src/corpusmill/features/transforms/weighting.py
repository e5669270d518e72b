"""Chooses a block's vocabulary and weights its counts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from corpusmill.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    Sparse,
    unit_rows,
    with_values,
)
from corpusmill.config.features import Pruning, Weighting
from corpusmill.errors import UserError
from corpusmill.features.terms import TermCounts


@dataclass(frozen=True)
class Weights:
    # The config's weightings, or idf alone for counts that are averages already.
    weighting: Weighting | Literal["idf"]
    columns: IntArray
    idf: FloatArray
    kind: Literal["weights"] = "weights"

    def apply(self, terms: TermCounts) -> Sparse:
        is_all = len(self.columns) == terms.counts.shape[1]  # they are in order
        counts = terms.counts if is_all else terms.counts[:, self.columns]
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
                np.log(values, out=values)
                values += 1
                values *= self.idf.take(counts.indices)
                return unit_rows(with_values(counts, values))
            case "idf":
                return unit_rows(with_values(counts, values * self.idf[counts.indices]))
        return with_values(counts, values)


def learn_weights(training: Sparse, pruning: Pruning, *, strict: bool) -> Weights:
    size, width = training.shape
    documents = np.bincount(training.indices, minlength=width)
    is_asked = pruning.min_count > 1 or pruning.max_count or pruning.max_terms
    occurrences = np.bincount(training.indices, training.data, width) if is_asked else documents
    kept = documents > 0
    for setting, passes in _tests(pruning, size, documents, occurrences).items():
        if strict and kept.any() and not (kept & passes).any():
            raise UserError(
                f"No term is left in {size:,} training documents once features.words.{setting} "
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
        idf = _smooth_idf(size, documents[columns])
    return Weights(pruning.weighting, columns.astype(np.int32), idf)


def learn_neighbour_weights(averaged: TermCounts, own: TermCounts) -> Weights:
    """A term's rarity comes from the training documents' own words, since averaging spreads it."""
    width = len(averaged.vocabulary)
    columns = np.flatnonzero(np.bincount(averaged.counts.indices, minlength=width))
    documents = np.bincount(own.aligned(averaged.vocabulary).counts.indices, minlength=width)
    return Weights(
        "idf", columns.astype(np.int32), _smooth_idf(len(own.lengths), documents[columns])
    )


def _smooth_idf(size: int, documents: IntArray) -> FloatArray:
    return np.log((1 + size) / (1 + documents)) + 1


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
