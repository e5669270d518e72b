"""What the whole corpus holds: shares or means, by group and over time, and the regressions."""

import math
from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from corpusmill.analysis.estimates.means import labels_to_halve
from corpusmill.analysis.estimates.tables import Breakdown, Estimates, Regression
from corpusmill.audit.checks.sampling import RANDOM_ROUND
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted
from corpusmill.paths import file_names
from corpusmill.report.canvas import BLUE, compact_ticks, draw, short
from corpusmill.report.estimate_plots import plot_breakdown
from corpusmill.report.headlines import sampled_labels
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Row, Table, folded

_ROWS_SHOWN = 60
_ENDS = ["Estimate", "95% low", "95% high"]


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        if not (each.estimates and results.labelled):
            continue
        yield from [Heading(each.target.name)] * (len(results.targets) > 1)
        n_tied = len(results.intake.coded[each.target.name].ties)
        yield Paragraph(
            _basis(each, len(results.features))
            + f" Where coders are tied ({n_tied:,}), a document counts by its shares of the votes."
            * bool(n_tied)
        )
        whole = [_whole(each, each.estimates)]
        yield from folded("The figures", whole) if each.basis.method == "counted" else whole
        if each.depth and not each.target.classes:
            predicted = results.labelled.predictions[f"{each.target.name}_predicted"]
            yield from folded("All predictions", [_predicted(each, predicted)])
        names = file_names(str(own.by) for own in each.estimates.breakdowns)
        for breakdown in each.estimates.breakdowns:
            name = f"{each.key}-estimates-{names[str(breakdown.by)]}"
            yield Heading(f"{each.target.name} by {str(breakdown.by).replace(':', ' and ')}")
            yield Row(list(plot_breakdown(name, breakdown, each.target)))
            yield from folded("The figures", [_by_group(name, breakdown, each)])
        for place, regression in enumerate(each.estimates.regressions, 1):
            yield Heading(f"{each.target.name} regressed on {regression.formula}")
            yield _regression(f"{each.key}-regression-{place}", regression, results, each)
            yield from folded("How to read it", [Paragraph(_how_to_read(regression, each))])


def _basis(target: TargetResults, n_documents: int) -> str:
    basis = target.basis
    if basis.method == "counted":
        return "Every document is labelled, so the figures for the corpus are counted, and exact."
    rest = counted(basis.n_unlabelled, "unlabelled document")
    if basis.method == "none":
        return (
            f"No label stands for the {rest}, so these figures are the predictions', uncorrected, "
            f"and have no intervals. Do not quote them. Draw a random round with {RANDOM_ROUND}."
        ).replace("`", "")
    sentences = [
        f"The predictions for the {rest} are corrected by the errors that show in "
        f"{sampled_labels(basis)}."
    ]
    if basis.method == "by_class":
        sentences.append(
            "That assumes that the model errs on each class of the rest as it does on the "
            "labelled. A random round needs no such assumption, and would give narrower intervals."
        )
    else:
        more = labels_to_halve(basis.n_sampled, n_documents)
        sentences.append(
            "The intervals hold however poor the model is. About "
            f"{counted(int(float(f'{more:.2g}')), 'more random label')} would halve them, or fewer "
            "if the model improves."
        )
    if others := basis.n_chosen + basis.n_set_aside:
        sentences.append(
            f"The other {counted(others, 'label')} train the model, and correct nothing."
        )
    return " ".join(sentences)


def _figures(breakdown: Breakdown, group: int, place: int, target: TargetResults) -> list[Cell]:
    means, unit = breakdown.means, 100 if target.target.classes else 1
    own = (means.estimates, means.lows, means.highs, breakdown.counted)
    return [unit * float(each[group, place]) for each in own]


def _whole(target: TargetResults, estimates: Estimates) -> Table:
    classes = target.target.classes
    return Table(
        f"{target.key}-prevalence",
        f"{'Per cent' if classes else 'The mean'} of all {estimates.whole.documents[0]:,} readable "
        "documents. Predicted is from counting the model's predictions."
        + " A document can have several labels, so these need not add up to 100."
        * (target.target.kind == "multilabel"),
        ["Class" if classes else "", *_ENDS, "Predicted"],
        [
            [name, *_figures(estimates.whole, 0, place, target)]
            for place, name in enumerate(classes or [target.target.name])
        ],
    )


def _by_group(name: str, breakdown: Breakdown, target: TargetResults) -> Table:
    classes = target.target.classes
    rows: list[list[Cell]] = [
        [
            *classes[place : place + 1],
            ", ".join(values),
            *_figures(breakdown, group, place, target)[:3],
            int(breakdown.documents[group]),
            int(breakdown.labelled[group]),
        ]
        for place in range(len(classes) or 1)
        for group, values in enumerate(breakdown.values)
    ]
    lacks = target.basis.method != "none" and any(map(math.isnan, breakdown.means.lows[:, 0]))
    return Table(
        name,
        f"{'Per cent' if classes else f'The mean {target.target.name}'} of each group's documents."
        + " Labelled includes the labels that only train."
        * bool(target.basis.n_chosen + target.basis.n_set_aside)
        + " A group with too few random labels has no interval: draw a round with --by." * lacks,
        [*["Class"] * bool(classes), str(breakdown.by), *_ENDS, "Documents", "Labelled"],
        rows,
        is_grouped=bool(classes),
        most_shown=_ROWS_SHOWN,
    )


def _how_to_read(regression: Regression, target: TargetResults) -> str:
    what = (
        "the class's share, in percentage points," if target.target.classes else target.target.name
    )
    levels = (
        " A term such as x[T.b] is the difference between b and the value of x that is first in "
        "the alphabet, and has no row of its own."
    )
    return (
        f"An estimate is the change in {what} that goes with one unit more of a term, the other "
        "terms being equal. A date counts in years. The intercept is the value where all terms are "
        "0, which means nothing if one is a year: write center(year) for the value at its mean."
        + levels
        * any("[T." in term for term in regression.terms)
    )


def _regression(
    name: str, regression: Regression, results: Results, target: TargetResults
) -> Table:
    found, classes = regression.coefficients, target.target.classes
    unit = 100 if classes else 1
    rows: list[list[Cell]] = [
        [
            *classes[place : place + 1],
            term,
            *(unit * float(own[row, place]) for own in (found.estimates, found.lows, found.highs)),
            float(found.p[row, place]),
        ]
        for place in range(len(classes) or 1)
        for row, term in enumerate(regression.terms)
    ]
    errors = "robust standard errors"
    if regression.n_clusters:
        errors += f" in {regression.n_clusters:,} clusters of {results.config.estimate.cluster}"
    model = "A linear probability model of each class, in percentage points"
    model = model if classes else "Least squares"
    lost = len(results.features) - regression.n_documents
    return Table(
        name,
        f"{model}, "
        f"on {regression.n_documents:,} documents, with {errors}."
        + f" Left out for a blank cell: {lost:,}."
        * bool(lost),
        [*["Class"] * bool(classes), "Term", *_ENDS, "p"],
        rows,
        is_grouped=bool(classes),
        most_shown=_ROWS_SHOWN,
    )


def _predicted(target: TargetResults, values: pd.Series) -> Figure:
    def paint(axes: Axes) -> None:
        axes.hist(values, 30, color=BLUE)
        axes.set(xlabel=f"predicted {short(target.target.name)}", ylabel="documents")
        axes.xaxis.set_major_formatter(compact_ticks())

    caption = "Predictions for all documents. They spread less than the true values do."
    return draw(f"{target.key}-all-predictions", caption, paint)
