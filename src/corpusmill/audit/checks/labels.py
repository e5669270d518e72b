"""Flaws in a target's labels, and in its score."""

from collections.abc import Iterator

import numpy as np

from corpusmill.arrays import is_known, same_rows
from corpusmill.audit.checks.sampling import RANDOM_ROUND
from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.corpus.cells import is_number
from corpusmill.errors import counted, listed, nearest
from corpusmill.preprocessing.duplicates import pair_equals
from corpusmill.targets.metrics import NAMES

_RARE = 10


def rare_classes(results: TargetResults) -> Iterator[Finding]:
    target, ids = results.target, results.task.features.ids
    sizes = results.members.sum(axis=0).astype(int).tolist()
    # A label that nobody gave still counts in macro-F1, as 0. One of rival classes does not.
    fewest = int(target.type.is_exclusive)
    if rare := [place for place, size in enumerate(sizes) if fewest <= size < _RARE]:
        names = [f"{target.classes[place]} ({sizes[place]})" for place in rare]
        yield Finding(
            "rare_class",
            "warning",
            target.name,
            f"{target.name} has fewer than {_RARE} labelled documents of {listed(names, 8)}. "
            f"So few can be neither learned nor scored well. {_advice(results, rare)}",
            [ids[row] for row in np.flatnonzero(results.members[:, rare].any(axis=1))],
        )


def _advice(results: TargetResults, rare: list[int]) -> str:
    classes = results.target.classes
    if 2 * len(rare) > len(classes) and all(map(is_number, classes)):
        return "Its classes are all numbers. If they are amounts, set its kind to number."
    common = [name for place, name in enumerate(classes) if place not in rare]
    for place in (place for place in rare if results.members[:, place].any()):
        if not is_number(classes[place]) and (meant := nearest(classes[place], common, 0.75)):
            id = results.task.features.ids[int(results.members[:, place].argmax())]
            return (
                f'If "{classes[place]}", as for {id}, is a slip for "{meant}", correct it. If not, '
                "label more, or merge them with others."
            )
    return "Label more, or merge them with others."


def barely_tested(results: TargetResults) -> Iterator[Finding]:
    """Whole groups, or the user's own split, can leave a common class almost out of the test."""
    rows, members = results.evaluation.test.rows, results.members
    counts = members[rows].sum(axis=0).astype(int).tolist()
    dues = members.sum(axis=0) / is_known(results.truth).sum() * len(rows)
    if few := [
        f"{name} ({count})"
        for name, count, due in zip(results.target.classes, counts, dues, strict=True)
        if count < min(_RARE, due / 3) and due >= 5
    ]:
        yield Finding(
            "rare_class",
            "warning",
            results.target.name,
            f"The test part has very few documents of {listed(few, 8)}, far below that class's "
            "share. Its score is little more than luck, and sways the headline. Use split: "
            "{scheme: cross_validation}, which tests every document.",
            [],
        )


def conflicting_labels(results: TargetResults, labelled: Labelled) -> Iterator[Finding]:
    ids, copies = labelled.split.ids, labelled.split.copies
    known = np.flatnonzero(is_known(results.truth))
    own, firsts = pair_equals(known, copies[known])
    differs = ~same_rows(results.truth[own], results.truth[firsts])
    rows = known[np.isin(firsts, firsts[differs])]
    if len(rows) and results.target.type.has_classes:
        example = [ids[row] for row in rows if copies[row] == copies[rows[0]]]
        yield Finding(
            "conflicting_labels",
            "warning" if len(rows) > len(ids) / 100 else "note",
            results.target.name,
            f"{counted(len(rows), 'document')} have a copy or near copy with another "
            f"{results.target.name}, such as {listed(example)}. No model can get both right. "
            "Decide which label holds, or remove the copies.",
            [ids[row] for row in rows],
        )


def no_better_than_baseline(results: TargetResults) -> Iterator[Finding]:
    if not results.evaluation.beats_guessing:
        tested = results.evaluation.metrics.n_test or results.evaluation.metrics.n_train
        yield Finding(
            "no_better_than_baseline",
            "serious",
            results.target.name,
            f"The model for {results.target.name} is not clearly better than a guess that ignores "
            f"the documents. On {counted(tested, 'document')}, its {NAMES[results.target.metric]} "
            "could be that of the baseline, or of guessing at random. Label more, check the "
            "labels, or add features that bear on them. With few labels, try split: {scheme: "
            "cross_validation}. Estimates from random labels hold all the same.",
            [],
        )


def no_labels(results: Results) -> Iterator[Finding]:
    for name in (each.target.name for each in results.guessed):
        yield Finding(
            "no_labels",
            "serious",
            name,
            f"{name} has too few labels to learn from or to test on, so nothing tells how good its "
            "predictions are. They may be no better than chance, above all for tone or stance. Do "
            f"not quote them or their shares. Draw a random round with {RANDOM_ROUND}.",
            [],
        )
