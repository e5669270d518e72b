"""The first screen: what undermines the scores, the scores, and the counts."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results, TargetResults
from corpusmill.evaluation.comparison import SIGNIFICANCE
from corpusmill.models.registry import STACK
from corpusmill.report.canvas import BLUE, GREY, compact_ticks, draw, short
from corpusmill.report.coding import agreement_headline
from corpusmill.report.guesses import guess_headline
from corpusmill.report.headlines import corpus_headline, headline
from corpusmill.report.parts import Counts, Figure, Findings, Paragraph, Part, Row
from corpusmill.report.phrasing import document_counts
from corpusmill.targets.metrics import ERRORS, NAMES

_MEANINGS = {
    "accuracy": "is the share of documents whose prediction is exactly right",
    "macro_f1": "runs from 0 to 1, and counts mistakes on a rare class as much as on a common one",
    "micro_f1": "runs from 0 to 1, and counts every label that is missed or wrongly given alike",
    "weighted_f1": "runs from 0 to 1, and counts each class by its size",
    "mcc": "is 0 for guessing and 1 for no mistakes",
    "roc_auc": "is 0.5 for guessing and 1 if every member of a class is ranked above the rest",
    "quadratic_kappa": "is 0 for guessing and 1 for no mistakes, and near misses cost little",
    "mae": "is how far off a prediction is on average, in the target's units",
    "rmse": "is how far off a prediction is, in the target's units, large errors counting more",
    "pearson_r": "is 0 if the predictions say nothing and 1 if they follow the truth in a line",
    "spearman_r": "is 0 if the predictions say nothing and 1 if they are in the true order",
    "r2": "is the share of the variance that the predictions explain",
}


def parts(results: Results, findings: Sequence[Finding]) -> Iterator[Part]:
    yield Findings([each for each in findings if each.severity == "serious"])
    for each in results.targets:
        yield Paragraph(headline(results, each), lead=True)
        if each.basis.n_unlabelled and (shares := corpus_headline(each)):
            yield Paragraph(shares, lead=True)
    yield from (Paragraph(guess_headline(each), lead=True) for each in results.guessed)
    yield from (Paragraph(agreement_headline(each)) for each in results.agreements.values())
    yield Counts(document_counts(results))
    yield Row([_model_chart(each) for each in results.targets])
    if metrics := dict.fromkeys(each.target.metric for each in results.targets):
        meanings = (
            f"{NAMES[name][0].upper()}{NAMES[name][1:]} {_MEANINGS[name]}." for name in metrics
        )
        has_stack = any(STACK in each.evaluation.metrics.models for each in results.targets)
        yield Paragraph(
            f"{' '.join(meanings)} The baseline gives every document the same answer."
            + " The stack joins several models, one for each kind of feature." * has_stack
        )
    yield Findings([each for each in findings if each.severity != "serious"])


def _model_chart(results: TargetResults) -> Figure:
    metrics = results.evaluation.metrics
    metric = metrics.metric

    def paint(axes: Axes) -> None:
        for place, (name, scores) in enumerate(metrics.models.items()):
            is_close = (scores.p_against_chosen or 0) >= SIGNIFICANCE
            colour, mark = (
                (BLUE, "D") if name == metrics.chosen else (BLUE if is_close else GREY, "o")
            )
            if scores.interval:
                axes.plot(scores.interval[metric], [place, place], color=colour, linewidth=2)
            axes.plot(
                (scores.test or scores.cv)[metric],
                place,
                mark,
                color=colour,
                mfc="white" if is_close else colour,
            )
        names = [f"{name} (chosen)" if name == metrics.chosen else name for name in metrics.models]
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.set_xlabel(f"{NAMES[metric]} ({'lower' if metric in ERRORS else 'higher'} is better)")
        axes.set_title(short(metrics.target), loc="left", fontweight="bold")
        axes.xaxis.set_major_formatter(compact_ticks())
        axes.grid(axis="x")

    caption = (
        f"Test scores{' with 95% intervals' * (not metrics.withheld)}. A hollow mark cannot be "
        "told apart from the chosen model, which was picked before these scores were seen."
        if metrics.n_test
        else "Cross-validation scores from tuning. They are not independent."
    )
    return draw(f"{results.key}-models", caption, paint, (4.6, 1 + 0.3 * len(metrics.models)))
