"""Ways in which the test or the unlabelled documents are not what they are taken for."""

from collections.abc import Iterator

import numpy as np

from corpusmill.audit.findings import Finding, Severity
from corpusmill.audit.results import Labelled, Results
from corpusmill.config.features import Pruning
from corpusmill.errors import counted
from corpusmill.features.terms import merge_counts
from corpusmill.features.transforms.weighting import learn_weights
from corpusmill.preprocessing.association import pearson
from corpusmill.targets.metrics import score

_FEWEST_TO_COMPARE = 30
_MOST_TO_COMPARE = 2000
_TELLS_APART = 0.75


def copies(labelled: Labelled) -> Iterator[Finding]:
    split = labelled.split
    if not len(split.left_out):
        return
    tested = np.concatenate([fold.held for fold in split.outer])
    copied = np.sort(tested[np.isin(split.copies[tested], split.copies[split.left_out])])
    yield Finding(
        "duplicate_across_split",
        "warning",
        None,
        f"The split puts copies or near copies of {counted(len(copied), 'test document')} in "
        f"training, such as {split.ids[copied[0]]}. That would inflate the score, so the "
        f"{counted(len(split.left_out), 'training document')} concerned were left out; "
        "split.parquet marks them. Scores published on this split may be higher for that reason.",
        [split.ids[row] for row in copied],
    )


def groups(results: Results, labelled: Labelled) -> Iterator[Finding]:
    split, groups = labelled.split, labelled.labels.groups or {}
    straddling: list[str] = []
    for fold in split.outer:
        seen = {groups.get(split.ids[row]) for row in fold.train} - {None}
        straddling += [split.ids[row] for row in fold.held if groups.get(split.ids[row]) in seen]
    if straddling:
        tested = sum(len(fold.held) for fold in split.outer)
        severity: Severity = "serious" if len(straddling) >= tested / 10 else "warning"
        column = results.config.split.group_column
        yield Finding(
            "group_leak",
            severity,
            None,
            f"{len(straddling):,} of the {tested:,} test documents share their {column} with a "
            f"training document. A model can learn to know the {column} instead of the label, so "
            "the score may not hold for new ones. Remove split.column and split.fold_column to "
            "have whole groups kept on one side.",
            sorted(straddling),
        )


def shift(results: Results, labelled: Labelled) -> Iterator[Finding]:
    """See whether their words alone tell the labelled documents from the unlabelled."""
    ids = results.features["id"]
    sides = [labelled.split.ids, ids[~ids.isin(labelled.split.ids)].tolist()]
    if results.config.report == "brief" or min(map(len, sides)) < _FEWEST_TO_COMPARE:
        return
    samples = [results.words_of(side[:: len(side) // _MOST_TO_COMPARE + 1]).terms for side in sides]
    if "words" not in samples[0]:
        return
    words = merge_counts([sample["words"] for sample in samples])
    vectors = learn_weights(words.counts, Pruning(), strict=False).apply(words)
    is_new = np.arange(len(words.lengths)) >= len(samples[0]["words"].lengths)
    half = np.random.default_rng(0).permutation(len(is_new)) % 2 == 0
    areas = []
    for own in (half, ~half):
        leaning = vectors[own] @ pearson(vectors[~own], is_new[~own].astype(float))
        areas.append(
            score("roc_auc", is_new[own] * 1.0, leaning, np.column_stack([-leaning, leaning]))
        )
    # Three standard errors of the area under chance, so that a small sample does not cry wolf.
    luck = 3 * np.sqrt(len(is_new) / (12 * is_new.sum() * (~is_new).sum()))
    if (area := float(np.mean(areas))) > max(_TELLS_APART, 0.5 + luck):
        yield Finding(
            "shift",
            "warning",
            None,
            f"The unlabelled documents differ from the labelled ones: their words alone tell them "
            f"apart, with an ROC AUC of {area:.2f}. The test score may not hold for them, nor the "
            "estimated shares. Label a random sample of them, and add it to the labels.",
            [],
        )
