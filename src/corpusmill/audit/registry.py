"""Runs every check."""

from corpusmill.audit.checks import inputs, labels, leaks, splits
from corpusmill.audit.findings import SEVERITIES, Finding
from corpusmill.audit.results import Results


def audit(results: Results) -> list[Finding]:
    """The most serious first."""
    findings = [
        *inputs.unreadable(results),
        *inputs.sheet_rows(results),
        *inputs.edges(results),
        *inputs.dead_features(results),
        *inputs.missing_values(results),
        *inputs.outliers(results),
    ]
    if labelled := results.labelled:
        findings += [
            *splits.copies(labelled),
            *splits.groups(results, labelled),
            *splits.shift(results, labelled),
        ]
        for target in results.targets:
            findings += [
                *labels.no_better_than_baseline(target),
                *leaks.leaky_features(results, target, labelled),
                *labels.rare_classes(target),
                *labels.barely_tested(target),
                *labels.conflicting_labels(target, labelled),
                *labels.low_agreement(target),
            ]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
