"""Flaws in how several coders labelled the documents."""

from collections.abc import Iterator

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results
from corpusmill.errors import counted
from corpusmill.targets.labels import FEWEST_LABELS

# The lowest that Krippendorff (2004) accepts for even tentative conclusions.
LOWEST_ALPHA = 0.667
_MANY_TIES = 0.05


def low_agreement(results: Results) -> Iterator[Finding]:
    for name, agreement in results.agreements.items():
        if (alpha := agreement.overall[0].alpha) is not None and alpha < LOWEST_ALPHA:
            codings = results.intake.coded[name].codings
            yield Finding(
                "low_agreement",
                "warning",
                name,
                f"The coders agree little on {name}: Krippendorff's alpha is {alpha:.2f}, below "
                f"{LOWEST_ALPHA}. A model cannot be more reliable than its labels. Go through "
                "their disagreements, and sharpen the codebook.",
                sorted(id for id, own in codings.items() if len(set(own.values())) > 1),
            )


def tied_labels(results: Results) -> Iterator[Finding]:
    for each in results.targets:
        name, n_labelled = each.target.name, len(each.evaluation.unseen.rows)
        if ties := results.intake.coded[name].ties:
            yield Finding(
                "tied_labels",
                "warning" if len(ties) > _MANY_TIES * (n_labelled + len(ties)) else "note",
                name,
                f"The coders are tied on {name} for {counted(len(ties), 'document')}. Estimates "
                "count their votes, but no model learns from them or is tested on them. They are "
                "the hard ones, so the score leans high. Settle them "
                f"with `corpusmill label STUDY --method review --size {len(ties)}`, or set "
                f"targets.{name}.combine to dawid_skene.",
                ties,
            )


def too_few_labels(results: Results) -> Iterator[Finding]:
    modelled = {each.target.name for each in results.targets}
    for name in (name for name in results.agreements if name not in modelled):
        yield Finding(
            "too_few_labels",
            "warning",
            name,
            f"{name} has too few labels for a model, so only the coders' agreement is reported. "
            f"It takes {FEWEST_LABELS} with two different values, on which the coders are not "
            "tied, and dozens to learn. Draw another round with `corpusmill label`.",
            [],
        )
