"""Looks for flaws in a study. docs/results.md gives each check's threshold."""

from collections.abc import Iterator

import numpy as np

from corpusmill.errors import counted, listed
from corpusmill.evaluate.findings import SEVERITIES, Finding, Severity
from corpusmill.evaluate.results import Labelled, Results, TargetResults
from corpusmill.metrics import NAMES

_RARE = 10


def audit(results: Results) -> list[Finding]:
    findings = [*_unreadable(results), *_labels(results), *_dead_features(results)]
    if results.labelled:
        findings += [*_copies(results.labelled), *_groups(results, results.labelled)]
    for each in results.targets:
        findings += [*_rare_classes(each), *_baseline(each)]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def _unreadable(results: Results) -> Iterator[Finding]:
    documents = results.documents
    labelled = documents["id"].isin(results.labelled.labels.ids if results.labelled else [])
    status = documents["status"]
    lost = documents[(status == "failed") | ((status == "skipped") & labelled)]
    if len(lost):
        yield Finding(
            "unreadable",
            "warning",
            None,
            f"{counted(len(lost), 'document')} could not be read, such as {lost['id'].iloc[0]} "
            f"({lost['detail'].iloc[0]}). They are in no score and have no prediction. "
            "documents.parquet gives the reason for each.",
            lost["id"].tolist(),
        )
    empty = documents["id"][status == "empty"]
    if len(empty) > len(documents) / 10:
        yield Finding(
            "unreadable",
            "warning",
            None,
            f"No text was found in {counted(len(empty), 'document')}, such as {listed(empty[:3])}. "
            "The models have little to go on there. Look at one with `corpusmill preview`, and "
            "check documents.keep and documents.drop.",
            empty.tolist(),
        )


def _labels(results: Results) -> Iterator[Finding]:
    if unmatched := results.intake.unmatched:
        place, id = next(iter(unmatched.items()))
        yield Finding(
            "unmatched_label",
            "warning",
            None,
            f'No document was found for {counted(len(unmatched), "sheet row")}, such as "{id}" '
            f"({place}). Those labels are not used. Correct the ids, or add the documents.",
            list(unmatched.values()),
        )
    for target, merged in results.intake.merged.items():
        merges = [f'"{way}" as "{name}"' for name, ways in merged.items() for way in ways]
        if merges:
            yield Finding(
                "merged_spellings",
                "note",
                target,
                f"Spellings of one class of {target} were merged: {listed(merges, 6)}. "
                "If they are meant to differ, give them different names in the sheet.",
                [],
            )


def _dead_features(results: Results) -> Iterator[Finding]:
    for name in results.config.features.declared:
        values = results.features[name if name != "id" else "declared.id"].dropna()
        if not values.astype(bool).any():
            yield Finding(
                "dead_feature",
                "warning",
                None,
                f"The feature {name} found nothing in any document. It tells the models nothing. "
                "Try it on a page with `corpusmill preview`, and correct its selector or words.",
                [],
            )


def _copies(labelled: Labelled) -> Iterator[Finding]:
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


def _groups(results: Results, labelled: Labelled) -> Iterator[Finding]:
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


def _rare_classes(results: TargetResults) -> Iterator[Finding]:
    target, ids = results.target, results.task.features.ids
    sizes = [int((results.truth == place).sum()) for place in range(len(target.classes))]
    if rare := [place for place, size in enumerate(sizes) if 0 < size < _RARE]:
        names = [f"{target.classes[place]} ({sizes[place]})" for place in rare]
        yield Finding(
            "rare_class",
            "warning",
            target.name,
            f"{target.name} has fewer than {_RARE} labelled documents of {listed(names, 8)}. "
            "So few can be neither learned nor scored well. Label more, or merge them with others.",
            [ids[row] for row in np.flatnonzero(np.isin(results.truth, rare))],
        )


def _baseline(results: TargetResults) -> Iterator[Finding]:
    lead, target = results.evaluation.lead, results.target
    if lead and lead[0] <= 0:
        yield Finding(
            "no_better_than_baseline",
            "serious",
            target.name,
            f"The model for {target.name} is not clearly better than a guess that ignores the "
            f"documents. Its {NAMES[target.metric]} could be chance. Label more documents, check "
            "the labels, or add features that bear on them.",
            [],
        )
