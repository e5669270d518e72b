"""Flaws in a target's labels, and in its score."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Labelled, TargetResults
from corpusmill.corpus.cells import is_number
from corpusmill.errors import counted, listed, nearest
from corpusmill.targets.metrics import NAMES

_RARE = 10
# The lowest that Krippendorff (2004) accepts for even tentative conclusions.
_LOWEST_ALPHA = 0.667


def rare_classes(results: TargetResults) -> Iterator[Finding]:
    target, ids = results.target, results.task.features.ids
    sizes = [int((results.truth == place).sum()) for place in range(len(target.classes))]
    if rare := [place for place, size in enumerate(sizes) if 0 < size < _RARE]:
        names = [f"{target.classes[place]} ({sizes[place]})" for place in rare]
        yield Finding(
            "rare_class",
            "warning",
            target.name,
            f"{target.name} has fewer than {_RARE} labelled documents of {listed(names, 8)}. "
            f"So few can be neither learned nor scored well. {_advice(results, rare)}",
            [ids[row] for row in np.flatnonzero(np.isin(results.truth, rare))],
        )


def _advice(results: TargetResults, rare: list[int]) -> str:
    classes = results.target.classes
    if 2 * len(rare) > len(classes) and all(map(is_number, classes)):
        return "Its classes are all numbers. If they are amounts, set its kind to number."
    common = [name for place, name in enumerate(classes) if place not in rare]
    for place in rare:
        if not is_number(classes[place]) and (meant := nearest(classes[place], common)):
            id = results.task.features.ids[int((results.truth == place).argmax())]
            return (
                f'If "{classes[place]}", as for {id}, is a slip for "{meant}", correct it. If not, '
                "label more, or merge them with others."
            )
    return "Label more, or merge them with others."


def barely_tested(results: TargetResults) -> Iterator[Finding]:
    """Whole groups, or the user's own split, can leave a common class almost out of the test."""
    classes, tested = results.target.classes, results.truth[results.evaluation.test.rows]
    counts = {name: int((tested == place).sum()) for place, name in enumerate(classes)}
    due = {
        name: (results.truth == place).sum() / np.isfinite(results.truth).sum() * len(tested)
        for place, name in enumerate(classes)
    }
    if few := [
        f"{name} ({count})"
        for name, count in counts.items()
        if count < min(_RARE, due[name] / 3) and due[name] >= 5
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
    by_copy = pd.Series(results.truth).groupby(labelled.split.copies)
    rows = np.flatnonzero((by_copy.transform("nunique") > 1) & ~np.isnan(results.truth))
    if len(rows) and results.target.type.has_classes:
        ids, copies = labelled.split.ids, labelled.split.copies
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


def low_agreement(results: TargetResults) -> Iterator[Finding]:
    if (agreement := results.agreement) and agreement.among_coders < _LOWEST_ALPHA:
        yield Finding(
            "low_agreement",
            "warning",
            results.target.name,
            f"The coders agree little on {results.target.name}: Krippendorff's alpha is "
            f"{agreement.among_coders:.2f}, below {_LOWEST_ALPHA}. A model cannot be more reliable "
            "than its labels. Go through their disagreements, and sharpen the instructions.",
            sorted(id for id, own in results.coded.codings.items() if len(set(own)) > 1),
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
