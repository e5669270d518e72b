"""The features that mark each class or direction, whatever the model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from corpusmill.analysis.excerpts import Texts, in_context
from corpusmill.analysis.false_discoveries import discoveries, enrichment_p
from corpusmill.arrays import BoolArray, FloatArray, column_totals, highest_first
from corpusmill.features.lexicon import pieces_of
from corpusmill.features.registry import BLOCKS, PARTS, block_of
from corpusmill.models.tuning import PreparedFold
from corpusmill.preprocessing.association import pearson, presence
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track

# The texts of each zone of some documents, by id and then by the zone's prefix.
ZoneTexts = Callable[[Sequence[str]], dict[str, dict[str, list[str]]]]
_SHOWN = 10
# A feature is stable in a fold if that fold's training rows rank it at least this high.
STABLE_RANK = 30
# The parts that are ranked together. Markup would otherwise crowd out the words.
_FAMILIES = {
    family: [part for part in PARTS if block_of(part).family == family]
    for family in ("terms", "values", "markup", "url")
}


@dataclass(frozen=True)
class TopFeature:
    family: str
    side: str
    feature: str
    block: str
    correlation: float
    documents: int
    stable_in: int = 0
    example: str = ""


@dataclass(frozen=True)
class TopFeatures:
    features: list[TopFeature]
    # Those in which each may be stable.
    n_folds: int


def find_top_features(
    task: Task, folds: Sequence[PreparedFold], texts: Texts, zones: ZoneTexts
) -> TopFeatures:
    """Ranked on the outer fold's training rows, and checked against each inner fold's."""
    *inner, outer = folds
    ranked = list(_ranked(task, outer, is_shown=True))
    tops = [
        {(each.side, each.block, each.feature) for each, _ in _ranked(task, fold, is_shown=False)}
        for fold in track(inner * bool(ranked), "fold")
    ]
    shown = [(each, id) for each, id in ranked if BLOCKS[each.block].has_examples]
    whole = texts(sorted({id for each, id in shown if each.block != "zones"}))
    zoned = zones(sorted({id for each, id in shown if each.block == "zones"}))

    def example(feature: TopFeature, id: str) -> str:
        prefix, _, term = feature.feature.rpartition(": ")
        sources = zoned.get(id, {}).get(prefix, []) if feature.block == "zones" else [whole[id]]
        # One that has the term as it stands comes before one in which it only starts a word.
        exact = [text for text in sources if f" {term} " in f" {' '.join(pieces_of(text[:1000]))} "]
        return next(filter(None, (in_context(term, text) for text in (*exact, *sources))), "")

    found = [
        replace(
            each,
            stable_in=sum((each.side, each.block, each.feature) in top for top in tops),
            example=example(each, id) if BLOCKS[each.block].has_examples else "",
        )
        for each, id in ranked
    ]
    return TopFeatures(found, len(inner))


def _ranked(task: Task, fold: PreparedFold, *, is_shown: bool) -> Iterator[tuple[TopFeature, str]]:
    """Each with the id of a document that shows it. A term counts as present or absent."""
    rows = task.labelled(fold.fold.train)
    sides = task.target.type.directions(task.truth[rows])
    scalings = {family: fold.scaling.only(parts) for family, parts in _FAMILIES.items()}
    matrices = {family: task.matrix(rows, own) for family, own in scalings.items() if own.parts}
    if not sides:
        return
    leanings = np.column_stack([leaning for leaning, _ in sides.values()])
    clear = _clear(matrices, leanings) if is_shown else dict.fromkeys(matrices, True)
    for family, matrix in matrices.items():
        names, values = scalings[family].names(task.features.vocabularies), presence(matrix)
        strengths = pearson(values, leanings) * clear[family]
        # Pieces of an address only repeat, less readably, what its words say.
        strengths[:, pc.starts_with(names["feature"], "piece: ").to_numpy()] = 0
        tops = [highest_first(x, STABLE_RANK if family != "values" else _SHOWN) for x in strengths]
        # Taking any columns reads the whole matrix, so every side's are taken at once.
        taken = np.unique(np.concatenate(tops))
        columns = values[:, taken].tocsc()
        for (side, (leaning, sign)), strength, top in zip(
            sides.items(), strengths, tops, strict=True
        ):
            present = columns[:, taken.searchsorted(top)].toarray() != 0
            if is_shown and family != "values":
                kept = _unlike_earlier(present)
                top, present = top[kept], present[:, kept]
            top = top[:_SHOWN] if is_shown else top
            for place, (column, name) in enumerate(
                zip(top, names.take(top).to_pylist(), strict=True)
            ):
                showing = rows[np.where(present[:, place], leaning, -np.inf).argmax()]
                documents = int(present[:, place].sum())
                feature = TopFeature(
                    family,
                    side,
                    name["feature"],
                    name["block"],
                    float(strength[column]) * sign,
                    documents,
                )
                yield feature, task.features.ids[showing]


def _clear(matrices: Mapping[str, Matrix], leanings: FloatArray) -> dict[str, BoolArray]:
    """Which features pass the test for false discoveries, of shape (sides, features).

    For an exact test, a label that is a number and a feature that is one are cut into halves.
    """
    members, p_values = np.column_stack(list(map(_upper_half, leanings.T))).astype(float), []
    for matrix in matrices.values():
        marks = presence(matrix)
        if matrix.is_value.any():
            columns = (marks[:, [each]].toarray()[:, 0] for each in range(marks.shape[1]))
            marks = sparse.csr_array(np.column_stack(list(map(_upper_half, columns))) * 1.0)
        documents = marks.sum(axis=0)
        for both, size in zip(column_totals(members, marks), members.sum(axis=0), strict=True):
            p_values.append(enrichment_p(both, documents, int(size), len(members)))
    passed, width = discoveries(p_values), members.shape[1]
    return {name: np.array(passed[n * width : (n + 1) * width]) for n, name in enumerate(matrices)}


def _upper_half(values: FloatArray) -> BoolArray:
    """Those above the median, or with it, whichever is nearer to half."""
    middle = np.median(values)
    return min(values > middle, values >= middle, key=lambda half: abs(half.mean() - 0.5))


def _unlike_earlier(present: BoolArray) -> BoolArray:
    """Leave out a term that marks nearly the same documents as a better one, as its parts do."""
    both = present.T.astype(float) @ present
    either = both.diagonal()[:, None] + both.diagonal() - both
    return np.tril(both >= 0.9 * either, -1).sum(axis=1) == 0
