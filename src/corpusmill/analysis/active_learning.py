"""Active learning: the documents most worth labelling next."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.analysis.excerpts import Texts, opening
from corpusmill.analysis.suggestions import SuggestionSettings
from corpusmill.arrays import Column, FloatArray, IntArray, Sparse, descending
from corpusmill.config.features import Pruning
from corpusmill.corpus.rounds import MOST_TO_LABEL
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.transforms.weighting import learn_weights
from corpusmill.targets.target import Target

_CANDIDATES_PER_PICK = 5


def label_next_sheet(
    target: Target,
    uncertainty: pa.Table,
    settings: SuggestionSettings,
    words_of: Callable[[Sequence[str]], FeatureSet],
    texts: Texts,
) -> pa.Table:
    """A sheet to fill in. It shows no prediction, which would sway whoever labels."""
    barred = pa.array([*settings.reserved, *settings.ties], pa.string())
    table = uncertainty.select(["id", target.name]).drop_null()
    table = table.filter(pc.invert(pc.is_in(table["id"], barred)))
    ids = most_uncertain(table["id"], table[target.name].to_numpy(), MOST_TO_LABEL, words_of)
    found, named = texts(ids), [settings.stand_ins.get(id, id) for id in ids]
    columns: dict[str, Any] = dict.fromkeys(["id", *settings.id_columns], named)
    columns[target.name] = [""] * len(ids)
    columns |= {name: [cell] * len(ids) for name, cell in settings.other_columns.items()}
    columns.setdefault("excerpt", [opening(found[id]) for id in ids])
    return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})


def most_uncertain(
    ids: Column,
    uncertainty: FloatArray,
    wanted: int,
    words_of: Callable[[Sequence[str]], FeatureSet],
) -> list[str]:
    """Those that the model is least sure of, and that are unlike each other. `ids` are sorted."""
    rows = candidates(uncertainty, wanted)
    own = ids.take(rows).to_pylist()
    features = words_of(own) if own else FeatureSet([])
    if features.ids != own or "words" not in features.terms:
        return [own[place] for place in descending(uncertainty[rows], 9)[:wanted]]
    words = features.terms["words"]
    vectors = learn_weights(words.counts, Pruning(), strict=False).apply(words)
    return [own[place] for place in unlike_each_other(uncertainty[rows], vectors, wanted)]


def candidates(uncertainty: FloatArray, wanted: int) -> IntArray:
    return np.sort(descending(uncertainty, 9)[: wanted * _CANDIDATES_PER_PICK])


def unlike_each_other(uncertainty: FloatArray, vectors: Sparse, wanted: int) -> IntArray:
    """Pick the most uncertain, marking down those whose words are like an earlier pick's."""
    by_term = vectors.T.tocsr()
    nearest, picks = np.zeros(len(uncertainty)), []
    worth = uncertainty + 1e-6
    for _ in range(min(wanted, len(uncertainty))):
        picks.append(int((worth * (1.001 - nearest)).round(12).argmax()))
        worth[picks[-1]] = -np.inf
        likeness = (vectors[[picks[-1]]] @ by_term).toarray()[0]
        nearest = np.maximum(nearest, np.minimum(likeness, 1))
    return np.array(picks, dtype=int)
