"""Flaws in how several coders labelled the documents."""

from collections.abc import Iterator

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results
from corpusmill.corpus.rounds import OFFERED
from corpusmill.errors import counted, listed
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
                "their disagreements, which the report lists, and sharpen the codebook.",
                sorted(id for id, own in codings.items() if len(set(own.values())) > 1),
            )


def tied_labels(results: Results) -> Iterator[Finding]:
    size = len({id for coded in results.intake.coded.values() for id in coded.ties})
    for name, coded in results.intake.coded.items():
        if not coded.ties:
            continue
        origins = results.intake.origins[name]
        n_coded = max(len(origins.by_document()), len(coded.codings))
        may_weigh = results.config.targets[name].combine == "majority" and all(
            len(coded.codings[id]) > 2 for id in coded.ties
        )
        yield Finding(
            "tied_labels",
            "warning" if len(coded.ties) > _MANY_TIES * n_coded else "note",
            name,
            f"The coders are tied on {name} for {counted(len(coded.ties), 'document')}. Estimates "
            "count their votes, but no model learns from them or is tested on them. They are the "
            "hard ones, so a score leans high. Settle them with `corpusmill label STUDY --method "
            f"review --size {size}`"
            + f", or set targets.{name}.combine to dawid_skene" * may_weigh
            + ".",
            coded.ties,
        )


def changed_codebook(results: Results) -> Iterator[Finding]:
    for name, origins in results.intake.origins.items():
        if outdated := origins.outdated:
            yield Finding(
                "changed_codebook",
                "warning",
                name,
                f"{counted(len(outdated.ids), 'document')} were coded before {name} had "
                f"{listed(outdated.classes)}, as in {outdated.sheet}. They would understate that "
                "class, so they only train the model, and no score or estimate rests on them. "
                "Draw another random round. Or check them for the new class, and then delete the "
                f"column {name}{OFFERED} from their sheets.",
                outdated.ids,
            )


def too_few_labels(results: Results) -> Iterator[Finding]:
    modelled = {each.target.name for each in results.targets}
    modelled.update(each.target.name for each in results.guessed)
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
