"""Ways in which groups, such as authors or sites, undermine a score."""

from collections.abc import Iterator, Mapping

import numpy as np

from corpusmill.audit.findings import Finding, Severity
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.errors import counted, listed
from corpusmill.evaluation.bootstrap import FEWEST_GROUPS
from corpusmill.preprocessing.split import Split

_TELLING_ALPHA, _DECIDING_ALPHA = 0.5, 0.8


def _straddling(split: Split, groups: Mapping[str, str]) -> tuple[list[str], int]:
    """The test documents that share a group with a training document, and how many are tested."""
    straddling: list[str] = []
    for fold in split.outer:
        seen = {groups.get(split.ids[row]) for row in fold.train} - {None}
        straddling += [split.ids[row] for row in fold.held if groups.get(split.ids[row]) in seen]
    return sorted(straddling), sum(len(fold.held) for fold in split.outer)


def group_leak(results: Results, labelled: Labelled) -> Iterator[Finding]:
    straddling, tested = _straddling(labelled.split, labelled.labels.groups or {})
    if straddling:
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
            straddling,
        )


def likely_group(results: Results, labelled: Labelled) -> Iterator[Finding]:
    for each in results.intake.likely_groups:
        straddling, tested = _straddling(labelled.split, each.values)
        if each.alpha >= _TELLING_ALPHA and 10 * len(straddling) >= tested > 0:
            yield Finding(
                "likely_group",
                "serious" if each.alpha >= _DECIDING_ALPHA else "warning",
                each.target,
                f"Documents with the same {each.column} mostly have the same {each.target}, and "
                f"{len(straddling):,} of the {tested:,} test documents share theirs with a "
                f"training document. A model can learn to know the {each.column} instead of the "
                f"label, so the score may not hold for new ones. If {each.column} is a source, "
                f"such as an author or a book, set split.group_column to {each.column}.",
                straddling,
            )
            return


def missing_group(results: Results, labelled: Labelled) -> Iterator[Finding]:
    if missing := labelled.without_group:
        column = results.config.split.group_column
        yield Finding(
            "missing_group",
            "serious" if 10 * len(missing) >= len(labelled.split.ids) else "warning",
            None,
            f"The column {column} is blank for {counted(len(missing), 'labelled document')}, such "
            f"as {listed(missing[:3])}. Each counts as a group of its own, so one {column} may be "
            "both trained and tested on, which inflates the score. Fill it in, in any sheet or in "
            "the documents' table; for a document that has none, write its id.",
            missing,
        )


def few_groups(results: Results, target: TargetResults, labelled: Labelled) -> Iterator[Finding]:
    name = target.target.name
    if groups := tested_groups(results, target, labelled):
        yield Finding(
            "few_groups",
            "warning",
            name,
            f"The test documents of {name} are {groups}. Groups differ, so the score's interval is "
            "wide, and more labels from the same ones will not narrow it. Label documents of more "
            "groups, or test them all with split: {scheme: cross_validation}.",
            [],
        )
    regressions = target.estimates.regressions if target.estimates else []
    if few := [
        each.n_clusters for each in regressions if 0 < (each.n_clusters or 0) < FEWEST_GROUPS
    ]:
        yield Finding(
            "few_groups",
            "warning",
            name,
            f"The regressions of {name} are clustered by {results.config.estimate.cluster}, which "
            f"has only {few[0]} values. Their intervals hold for this corpus, but may be too "
            "narrow for a claim about groups that are not in it. Say so, or add groups.",
            [],
        )


def tested_groups(results: Results, target: TargetResults, labelled: Labelled) -> str | None:
    """If they are few: "from only 3 groups of author (a, b, c)"."""
    evaluation, column = target.evaluation, results.config.split.group_column
    names = [labelled.split.group_names[row] for row in evaluation.test.rows]
    distinct, sizes = np.unique(names, return_counts=True)
    if not column or evaluation.effective_groups >= FEWEST_GROUPS or len(distinct) == len(names):
        return None
    order = np.argsort(-sizes, kind="stable")
    how, count = "from only", len(distinct)
    if count >= FEWEST_GROUPS:
        how, count = "mostly from", int((sizes[order].cumsum() <= len(names) / 2).sum()) + 1
    return f"{how} {counted(count, 'group')} of {column} ({listed(distinct[order][:count], 5)})"
