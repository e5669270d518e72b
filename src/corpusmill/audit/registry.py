"""Runs every check."""

from corpusmill.audit.checks import coders, groups, inputs, labels, leaks, reading, sampling, splits
from corpusmill.audit.findings import SEVERITIES, Finding
from corpusmill.audit.results import Results


def audit(results: Results) -> list[Finding]:
    """The most serious first."""
    findings = [
        *reading.unreadable(results),
        *reading.guessed_encodings(results),
        *reading.serial_dates(results),
        *inputs.sheet_rows(results),
        *inputs.edges(results),
        *inputs.dead_features(results),
        *inputs.missing_values(results),
        *inputs.outliers(results),
        *labels.no_labels(results),
        *coders.too_few_labels(results),
        *coders.changed_codebook(results),
        *coders.low_agreement(results),
        *coders.tied_labels(results),
    ]
    if labelled := results.labelled:
        findings += [
            *splits.copies(labelled),
            *groups.group_leak(results, labelled),
            *groups.likely_group(results, labelled),
            *groups.missing_group(results, labelled),
            *sampling.blank_rows(results),
        ]
        for target in results.targets:
            findings += [
                *sampling.unrepresentative_labels(target),
                *labels.no_better_than_baseline(target),
                *leaks.leaky_features(results, target, labelled),
                *sampling.miscalibrated(target),
                *groups.few_groups(results, target, labelled),
                *labels.rare_classes(target),
                *labels.barely_tested(target),
                *labels.conflicting_labels(target, labelled),
            ]
    findings += reading.boilerplate(results)
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
