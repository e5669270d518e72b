"""What a target's predictions say about the corpus, and what to do next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import FloatArray
from corpusmill.config.features import Pruning
from corpusmill.evaluate.excerpts import Texts, opening
from corpusmill.evaluate.next_steps import candidates, highest_first, unlike_each_other
from corpusmill.evaluate.prevalence import Share, confusion_counts, estimate_shares
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.transforms.weighting import learn_weights
from corpusmill.models.predictions import Predictions
from corpusmill.prepare.task import Task
from corpusmill.targets.target import Target

MOST_TO_REVIEW = 200
MOST_TO_LABEL = 100


@dataclass(frozen=True)
class OutlookSettings:
    is_random: bool
    # Documents whose coders are tied.
    ties: list[str]
    # Documents that are not to be offered for labelling: those of the user's own test part.
    reserved: list[str]
    # What else a sheet needs for its rows to count: columns of ids, and others with their cell.
    id_columns: list[str]
    other_columns: dict[str, str]
    # For a combined document, the id of one of its parts, which is what a sheet must name.
    stand_ins: dict[str, str]


@dataclass(frozen=True)
class Suggestions:
    """The two sheets as the report shows them. People edit the files themselves."""

    review: list[tuple[str, str | float | None, str | float | None, str]]
    label_next: list[tuple[str, str]]

    @classmethod
    def of(cls, review: pa.Table, label_next: pa.Table) -> "Suggestions":
        def rows(table: pa.Table, *names: str) -> list[Any]:
            return list(zip(*table.select(names).to_pydict().values(), strict=True))

        return cls(
            rows(review, "id", "given", "predicted", "excerpt"), rows(label_next, "id", "excerpt")
        )


def prevalence(
    task: Task, unseen: Predictions, table: pa.Table, *, is_random: bool
) -> dict[str, Share]:
    classes = task.target.classes
    labelled = pa.array([task.features.ids[row] for row in unseen.rows], pa.string())
    rest = table.filter(pc.invert(pc.is_in(table["id"], labelled)))
    places = pc.index_in(rest[f"{task.target.name}_predicted"], pa.array(classes)).to_numpy()
    confusion = confusion_counts(task.truth[unseen.rows], unseen.values, len(classes))
    new = np.bincount(places, minlength=len(classes))
    return dict(
        zip(
            classes,
            estimate_shares(confusion, new, is_random=is_random, seed=task.seed),
            strict=True,
        )
    )


def review_sheet(task: Task, unseen: Predictions, ties: Sequence[str], texts: Texts) -> pa.Table:
    """The coders' ties, then the labels that the model speaks most strongly against."""
    target, truth = task.target, task.truth[unseen.rows]
    doubt = target.type.doubts(unseen.values, unseen.certainty, truth)
    worst = highest_first(doubt, MOST_TO_REVIEW)
    ids = [*ties, *(task.features.ids[row] for row in unseen.rows[worst])]
    found = texts(ids[:MOST_TO_REVIEW])

    def after_ties(values: FloatArray) -> FloatArray:
        return np.append(np.full(len(ties), np.nan), values[worst])

    return pa.table(
        {
            "id": pa.array(ids, pa.string()),
            "given": target.type.as_labels(after_ties(truth)),
            "predicted": target.type.as_labels(after_ties(unseen.values)),
            "doubt": pa.array(after_ties(doubt).round(4), from_pandas=True),
            "reason": ["the coders are tied"] * len(ties) + ["the model disagrees"] * len(worst),
            "excerpt": pa.array([opening(found.get(id, "")) for id in ids], pa.string()),
        }
    )


def label_next_sheet(
    target: Target,
    table: pa.Table,
    settings: OutlookSettings,
    words_of: Callable[[Sequence[str]], FeatureSet],
    texts: Texts,
) -> pa.Table:
    """A sheet to fill in. It shows no prediction, which would sway whoever labels."""
    barred = pa.array([*settings.reserved, *settings.ties], pa.string())
    table = table.filter(
        pc.and_(table[target.name].is_null(), pc.invert(pc.is_in(table["id"], barred)))
    )
    uncertainty = target.type.uncertainty(table)
    rows = candidates(uncertainty, MOST_TO_LABEL)
    ids = table["id"].take(rows).to_pylist()
    words = words_of(ids).terms.get("words") if ids else None
    if words:
        vectors = learn_weights(words.counts, Pruning(), strict=False).apply(words)
        order = unlike_each_other(uncertainty[rows], vectors, MOST_TO_LABEL)
    else:
        order = np.argsort(-uncertainty[rows], kind="stable")[:MOST_TO_LABEL]
    ids = [ids[place] for place in order]
    found, named = texts(ids), [settings.stand_ins.get(id, id) for id in ids]
    columns: dict[str, Any] = dict.fromkeys(["id", *settings.id_columns], named)
    columns[target.name] = [""] * len(ids)
    columns |= {name: [cell] * len(ids) for name, cell in settings.other_columns.items()}
    columns.setdefault("excerpt", [opening(found[id]) for id in ids])
    return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})
