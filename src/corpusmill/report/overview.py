"""The first screen: how often the model is right, what the corpus holds, and what to do next."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted
from corpusmill.evaluation.scores import Metrics
from corpusmill.report.coding import agreement_headline
from corpusmill.report.guesses import guess_headline
from corpusmill.report.headlines import corpus_headline
from corpusmill.report.parts import Counts, Findings, Paragraph, Part, folded
from corpusmill.report.phrasing import document_counts, number
from corpusmill.report.topics import topics_headline
from corpusmill.targets.metrics import ERRORS

# The part of the error that doubling the labels must have removed, for more to be worth it.
_STILL_LEARNING = 0.05


def parts(results: Results, findings: Sequence[Finding]) -> Iterator[Part]:
    serious, warnings, notes = (
        [each for each in findings if each.severity == own]
        for own in ("serious", "warning", "note")
    )
    yield Findings(serious)
    for each in results.targets:
        yield Paragraph(
            _how_right(each), lead=True, label=f"How well {each.target.name} is predicted."
        )
    holds = [*map(corpus_headline, results.targets), *map(guess_headline, results.guessed)]
    for place, text in enumerate(filter(None, [*holds, topics_headline(results)])):
        yield Paragraph(text, lead=True, label="What the corpus holds." * (not place))
    yield Paragraph(_next_step(results, serious), lead=True, label="What to do next.")
    yield from (Paragraph(agreement_headline(each)) for each in results.agreements.values())
    yield Counts(document_counts(results))
    yield Findings(warnings)
    yield from folded(counted(len(notes), "note"), [Findings(notes)] * bool(notes))


def _how_right(target: TargetResults) -> str:
    metrics, is_number = target.evaluation.metrics, not target.target.classes
    chosen, baseline = metrics.models[metrics.chosen], metrics.models["baseline"]
    own, constant = chosen.test or chosen.cv, baseline.test or baseline.cv
    measure = "mae" if is_number else "accuracy"

    def shown(value: float) -> str:
        return (
            number(value)
            if is_number
            else f"{value:.0%}"
            if not 0.99 < value < 1
            else f"{value:.1%}"
        )

    documents = (
        f"{counted(metrics.n_test, 'test document')} that it had not seen"
        if metrics.n_test
        else "the documents that it was tuned on, which flatters it"
    )
    claim = {
        "number": f"The model is off by {shown(own[measure])} on average, for {documents}.",
        "multilabel": f"The model gets every label right for {shown(own[measure])} of {documents}.",
    }.get(metrics.kind, f"The model is right for {shown(own[measure])} of {documents}.")
    sentences = [claim]
    if chosen.interval:
        low, high = map(shown, chosen.interval[measure])
        sentences.append(f"Allowing for chance, the true figure is {low} to {high} (95% interval).")
    elif metrics.withheld:
        sentences.append(f"How sure that is cannot be said, since {metrics.withheld}.")
    if metrics.kind == "multilabel":  # its baseline gives every label, and so is never all right
        sentences += _on_an_average_label(metrics)
    else:
        verb = "be off by" if is_number else "be right for"
        sentences.append(f"Always giving the same answer would {verb} {shown(constant[measure])}.")
        if (
            chosen.interval
            and (ends := chosen.interval[measure])[0] <= constant[measure] <= ends[1]
        ):
            sentences.append("By this measure the model may be no better than that.")
    if metrics.kind == "ordinal":
        sentences.append(f"On average the model is {own['mae']:.2f} of a step off.")
    if len(scored := {x: c.recall for x, c in metrics.classes.items() if c.recall is not None}) > 1:
        worst = min(scored, key=scored.__getitem__)
        if metrics.kind == "multilabel" or scored[worst] < own[measure] - 0.1:
            sentences.append(
                f"It is weakest on the class {worst}, of which it finds {scored[worst]:.0%}."
            )
    return " ".join(sentences)


def _on_an_average_label(metrics: Metrics) -> Iterator[str]:
    classes = metrics.classes.values()
    recalls = [each.recall for each in classes if each.recall is not None]
    precisions = [each.precision for each in classes if each.precision is not None]
    if recalls and precisions:
        yield (
            f"For an average label, it finds {fmean(recalls):.0%} of the documents that have it, "
            f"and is right for {fmean(precisions):.0%} of those that it gives it to."
        )


def _next_step(results: Results, serious: Sequence[Finding]) -> str:
    if serious:
        return "Mend what is marked as serious above, before you quote a figure from this report."
    if not results.targets:
        return (
            "Label more documents, and run again."
            if results.config.targets
            else "To measure something in these documents, add a target to the config, and draw a "
            "round to label with corpusmill label."
        )
    steps = []
    has_rest = any(each.basis.n_unlabelled for each in results.targets)
    if learning := [each.target.name for each in results.targets if _is_still_learning(each)]:
        how = ": draw them with corpusmill label --method uncertain" * has_rest
        steps.append(f"More labels would improve the model of {' and '.join(learning)}{how}.")
    if has_rest:
        steps.append("For narrower intervals, label a random round.")
    if any(each.depth and each.depth.suggestions.review for each in results.targets):
        steps.append("Check the labels that the model doubts, under Labels to check.")
    return (
        " ".join(steps) or "Read the errors below, and then quote the test score with its interval."
    )


def _is_still_learning(target: TargetResults) -> bool:
    if not target.depth or len(curve := target.depth.curve) < 2:
        return False
    before, now = (x if target.target.metric in ERRORS else 1 - x for _, x in curve[-2:])
    return now < (1 - _STILL_LEARNING) * before
