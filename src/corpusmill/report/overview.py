"""The first screen: what undermines the scores, the scores, and the counts."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from corpusmill.evaluate.comparison import SIGNIFICANCE
from corpusmill.evaluate.findings import Finding
from corpusmill.evaluate.results import Results, TargetResults
from corpusmill.metrics import ERRORS, NAMES
from corpusmill.report.canvas import BLUE, GREY, compact_ticks, draw, short
from corpusmill.report.parts import Counts, Figure, Findings, Paragraph, Part, Row
from corpusmill.report.phrasing import document_counts, headline


def parts(results: Results, findings: Sequence[Finding]) -> Iterator[Part]:
    yield Findings([each for each in findings if each.severity == "serious"])
    for each in results.targets:
        yield Paragraph(headline(each.evaluation.metrics), lead=True)
    yield Counts(document_counts(results))
    yield Row([_model_chart(each) for each in results.targets])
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
        "Test scores with 95% intervals. A hollow mark cannot be told apart from the chosen model, "
        "which was picked before these scores were seen."
        if metrics.n_test
        else "Cross-validation scores from tuning. They are not independent."
    )
    return draw(f"{results.key}-models", caption, paint, (4.6, 1 + 0.3 * len(metrics.models)))
