"""The few lines that end a run."""

import re
from collections.abc import Iterator, Sequence

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted
from corpusmill.report.coding import agreement_headline
from corpusmill.report.guesses import guess_headline
from corpusmill.report.headlines import corpus_headline, headline
from corpusmill.report.phrasing import document_counts, number
from corpusmill.report.topics import topics_headline
from corpusmill.terminal import printable

_MOST_FINDINGS = 3


def summary_text(results: Results, findings: Sequence[Finding]) -> str:
    counts = {"read": 0, "skipped": 0} | document_counts(results)
    lines = [results.config.note] if results.config.note else []
    lines.append(f"Documents: {', '.join(f'{n:,} {sort}' for sort, n in counts.items())}.")
    for each in results.targets:
        lines.append(headline(results, each))
        lines += _score_to_tune_on(each)
        if each.basis.n_unlabelled and (shares := corpus_headline(each)):
            lines.append(shares)
    lines += map(guess_headline, results.guessed)
    lines += map(agreement_headline, results.agreements.values())
    lines += filter(None, [topics_headline(results)])
    if results.clustering:
        sizes = ", ".join(f"{cluster.size:,}" for cluster in results.clustering.clusters)
        found = counted(len(results.clustering.clusters), "cluster")
        lines.append(f"Found {found}, of {sizes} documents.")
    for finding in findings[:_MOST_FINDINGS]:
        what_was_seen = re.split(r"(?<=\.) (?=[A-Z])", finding.message)[0]
        lines.append(f"{finding.severity.capitalize()}: {what_was_seen}")
    if len(findings) > _MOST_FINDINGS:
        lines.append(f"The report has {counted(len(findings) - _MOST_FINDINGS, 'more finding')}.")
    return printable("\n".join(lines) + "\n")


def _score_to_tune_on(target: TargetResults) -> Iterator[str]:
    metrics = target.evaluation.metrics
    if metrics.n_test:
        score = number(metrics.models[metrics.chosen].cv[metrics.metric])
        yield f"  To tune the config, go by its cross-validation score instead: {score}."
