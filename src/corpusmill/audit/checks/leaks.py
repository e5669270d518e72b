"""Single features that nearly give the label away."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.corpus.names import FOLDER
from corpusmill.errors import listed
from corpusmill.features.registry import BLOCKS, PARTS, block_of
from corpusmill.features.transforms.categories import is_categorical
from corpusmill.features.transforms.numbers import as_numbers
from corpusmill.io.sheets import fold
from corpusmill.preprocessing.association import pearson

_FEWEST_ROWS = 20
_FEWEST_MEMBERS = 10
_CLASS_GIVEN_AWAY, _NUMBER_GIVEN_AWAY = 0.85, 0.95
_TERM_GIVES_AWAY = 0.95
_MOST_ROWS_FOR_TERMS = 2000


def gives_away(values: pd.Series, truth: FloatArray, *, is_class: bool, is_ordered: bool) -> bool:
    """Sort by the values, and see how much more alike neighbours' labels are than by chance."""
    codes = pd.factorize(values, sort=True)[0]
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    labels = (truth if is_class else pd.Series(truth).rank().to_numpy())[order]
    if is_class:
        gaps, by_chance = (
            labels[1:] != labels[:-1],
            1 - ((np.unique(labels, return_counts=True)[1] / len(labels)) ** 2).sum(),
        )
    else:
        gaps, by_chance = np.diff(labels) ** 2, 2 * labels.var()
    # Where most values repeat, only equal values are compared. Categories have no other order.
    same = np.diff(codes[order]) == 0
    if not is_ordered and same.mean() < 0.5:
        return False
    counts = same if same.mean() >= 0.5 else np.ones(len(gaps), dtype=bool)
    return bool(
        by_chance
        and 1 - gaps[counts].mean() / by_chance
        >= (_CLASS_GIVEN_AWAY if is_class else _NUMBER_GIVEN_AWAY)
    )


def leaky_features(
    results: Results, target: TargetResults, labelled: Labelled
) -> Iterator[Finding]:
    rows = target.task.labelled(labelled.split.described)
    if len(rows) < _FEWEST_ROWS:
        return
    name, truth, kind = target.target.name, target.truth[rows], target.target.type
    is_class, truths = kind.has_classes, [truth]
    if is_class and not kind.is_exclusive:
        truths = list(truth[:, _common_classes(truth)].T)
    features = target.task.features
    for block in (name for name in results.config.features.blocks if BLOCKS[name].is_named):
        for feature, column in features.values[block].items():
            is_ordered = not is_categorical(column)
            own = column.take(rows)
            values = pd.Series(
                as_numbers(own) if is_ordered else [fold(str(cell)) for cell in own.to_pylist()]
            )
            if any(
                gives_away(values, own, is_class=is_class, is_ordered=is_ordered) for own in truths
            ):
                yield Finding(
                    "leaky_feature",
                    "serious" if BLOCKS[block].reads == "sheet" else "warning",
                    name,
                    f"The feature {feature} alone nearly gives {name}. If it restates the label, "
                    "or is known only once the label is, the score says nothing about new "
                    f"documents. Remove it from features.{block}, unless that is what you expect.",
                    [],
                )
    yield from _terms(target, rows[:: len(rows) // _MOST_ROWS_FOR_TERMS + 1])
    ids = pd.Series([features.ids[row] for row in rows])
    is_from_names = fold(name) == FOLDER or f"<{name}>" in (
        results.config.documents.name_pattern or ""
    )
    if (
        kind.is_exclusive
        and not is_from_names
        and gives_away(ids, truth, is_class=True, is_ordered=True)
    ):
        yield Finding(
            "leaky_feature",
            "note",
            name,
            f"The documents' names or folders nearly give {name}. The models see neither, but if "
            "each class was collected on its own, they may learn the source or the date instead. "
            "Check that the top features make sense.",
            [],
        )


def _common_classes(members: FloatArray) -> list[int]:
    sizes = members.sum(axis=0)
    return np.flatnonzero(np.minimum(sizes, len(members) - sizes) >= _FEWEST_MEMBERS).tolist()


def _terms(target: TargetResults, rows: IntArray) -> Iterator[Finding]:
    features, members = target.task.features, target.members[rows]
    blocks = [part for part in features.terms if part in PARTS and block_of(part).may_leak]
    places = _common_classes(members)
    found: dict[str, str] = {}
    others = []
    for block in blocks if places else ():
        terms = features.terms[block]
        strengths = pearson(terms.counts[rows].sign(), members[:, places])
        for place, strength in zip(places, strengths, strict=True):
            if strength.max(initial=0) >= _TERM_GIVES_AWAY:
                others += [block] * (block != "words")
                found.setdefault(
                    target.target.classes[place], terms.vocabulary[strength.argmax()].as_py()
                )
    if found:
        marks = listed((f'"{term}" marks {name}' for name, term in found.items()), 5)
        yield Finding(
            "leaky_feature",
            "warning",
            target.target.name,
            f"A single term nearly gives {target.target.name}: {marks}. If it is the label itself, "
            "or left by the way the documents were collected, the score will not hold elsewhere. "
            + (
                f"To go without the pages' {others[0]}, list the other blocks in features.use."
                if others
                else "Leave it out with documents.drop_pattern or features.words.stop_words."
            ),
            [],
        )
