"""The features that mark each class or direction, whatever the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from corpusmill.analysis.excerpts import Texts, in_context
from corpusmill.arrays import BoolArray, highest_first
from corpusmill.features.registry import BLOCKS, PARTS, block_of
from corpusmill.models.tuning import PreparedFold
from corpusmill.preprocessing.association import pearson, presence
from corpusmill.preprocessing.task import Task

_SHOWN = 10
# A feature is stable in a fold if that fold's training rows rank it at least this high.
STABLE_RANK = 30
# A weaker correlation than this is what chance gives.
_STANDARD_ERRORS = 2.5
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


def find_top_features(task: Task, folds: Sequence[PreparedFold], texts: Texts) -> list[TopFeature]:
    """Ranked on the outer fold's training rows, and checked against each inner fold's."""
    *inner, outer = folds
    ranked = list(_ranked(task, outer, distinct=True))
    tops = [
        {(each.side, each.block, each.feature) for each, _ in _ranked(task, fold, distinct=False)}
        for fold in inner
    ]
    found = texts(sorted({id for each, id in ranked if BLOCKS[each.block].has_examples}))
    return [
        replace(
            each,
            stable_in=sum((each.side, each.block, each.feature) in top for top in tops),
            example=in_context(each.feature.rpartition(": ")[2], found[id])
            if BLOCKS[each.block].has_examples
            else "",
        )
        for each, id in ranked
    ]


def _ranked(task: Task, fold: PreparedFold, *, distinct: bool) -> Iterator[tuple[TopFeature, str]]:
    """Each with the id of a document that shows it. A term counts as present or absent."""
    rows = task.labelled(fold.fold.train)
    sides = task.target.type.directions(task.truth[rows])
    vocabularies = task.features.vocabularies
    for family, blocks in _FAMILIES.items():
        scaling = fold.scaling.only(blocks)
        names = scaling.names(vocabularies)
        if not (len(names) and sides):
            continue
        values = presence(task.matrix(rows, scaling))
        strengths = pearson(values, np.column_stack([leaning for leaning, _ in sides.values()]))
        # Pieces of an address only repeat, less readably, what its words say.
        strengths[:, pc.starts_with(names["feature"], "piece: ").to_numpy()] = 0
        for (side, (leaning, sign)), strength in zip(sides.items(), strengths, strict=True):
            top = highest_first(strength, STABLE_RANK if family != "values" else _SHOWN)
            top = top[strength[top] > _STANDARD_ERRORS / np.sqrt(len(rows))]
            present = values[:, top].toarray() != 0
            if distinct and family != "values":
                kept = _unlike_earlier(present)
                top, present = top[kept], present[:, kept]
            top = top[:_SHOWN] if distinct else top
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


def _unlike_earlier(present: BoolArray) -> BoolArray:
    """Leave out a term that marks nearly the same documents as a better one, as its parts do."""
    both = present.T.astype(float) @ present
    either = both.diagonal()[:, None] + both.diagonal() - both
    return np.tril(both >= 0.9 * either, -1).sum(axis=1) == 0
