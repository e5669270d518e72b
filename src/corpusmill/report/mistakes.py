"""Every model's scores, and where the chosen one errs."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.config.sections import METRICS
from corpusmill.evaluate.bootstrap import FEWEST_GROUPS
from corpusmill.evaluate.results import Results, TargetResults
from corpusmill.metrics import NAMES
from corpusmill.report.canvas import BLUE, GREY, compact_ticks, draw, short
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Row, Table
from corpusmill.report.phrasing import span

_MOST_POINTS = 2000


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        evaluation = each.evaluation
        yield Heading(each.target.name)
        yield _scores(each)
        if 0 < evaluation.test_groups < min(FEWEST_GROUPS, evaluation.metrics.n_test):
            yield Paragraph(
                f"The test documents come from only {evaluation.test_groups} of the groups, too "
                "few to show how groups vary. The intervals hold for those groups only."
            )
        shown = evaluation.test if evaluation.metrics.n_test else evaluation.unseen
        which = (
            "test documents" if evaluation.metrics.n_test else "documents, predicted out of fold"
        )
        truth = each.truth[shown.rows]
        if each.target.classes:
            counts = np.zeros((len(each.target.classes),) * 2, dtype=int)
            np.add.at(counts, (truth.astype(int), shown.values.astype(int)), 1)
            yield Row([_confusion(each, counts, which), _by_class(each, counts, which)])
        else:
            yield _against_actual(each, truth, shown.values, which)


def _scores(results: TargetResults) -> Table:
    metrics = results.evaluation.metrics
    metric = metrics.metric
    others = [name for name in METRICS[metrics.kind] if name != metric][:4]
    rows: list[list[Cell]] = []
    for name, scores in metrics.models.items():
        tested: list[Cell] = []
        if scores.test and scores.interval:
            tested = [scores.test[metric], span(scores.interval[metric])]
            tested += [scores.test[other] for other in others]
        settings = [
            f"{key} {value}" for key, value in scores.parameters.items() if value is not None
        ]
        rows.append(
            [name, scores.cv[metric], *tested, "" if name == "baseline" else ", ".join(settings)]
        )
    titles = [f"Test {NAMES[metric]}", "95% interval", *(NAMES[name] for name in others)]
    return Table(
        f"{results.key}-scores",
        f"The model in bold was chosen by its cross-validation {NAMES[metric]} on the training "
        "documents." + (" The other scores are from the test documents." if metrics.n_test else ""),
        ["Model", "Cross-validation", *(titles if metrics.n_test else []), "Settings"],
        rows,
        marked_row=list(metrics.models).index(metrics.chosen),
    )


def _confusion(results: TargetResults, counts: IntArray, which: str) -> Table:
    classes = results.target.classes
    return Table(
        f"{results.key}-confusion",
        f"Confusion matrix of the {which}: the label down, the prediction across.",
        ["", *classes],
        [[name, *row] for name, row in zip(classes, counts.tolist(), strict=True)],
        shades=divide(counts, counts.sum(axis=1, keepdims=True)).tolist(),
    )


def _by_class(results: TargetResults, counts: IntArray, which: str) -> Table:
    right, true, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    shares = [
        divide(2 * right, total, np.nan) for total in (2 * predicted, 2 * true, true + predicted)
    ]
    columns = [results.target.classes, true.tolist(), *(each.tolist() for each in shares)]
    return Table(
        f"{results.key}-by-class",
        f"Scores by class on the {which}.",
        ["Class", "Documents", "Precision", "Recall", "F1"],
        list(zip(*columns, strict=True)),
    )


def _against_actual(
    results: TargetResults, truth: FloatArray, predicted: FloatArray, which: str
) -> Figure:
    every = -(-len(truth) // _MOST_POINTS)

    def paint(axes: Axes) -> None:
        axes.axline((truth.mean(), truth.mean()), slope=1, color=GREY, linewidth=1)
        axes.plot(truth[::every], predicted[::every], "o", color=BLUE, alpha=0.45, ms=4, mew=0)
        name = short(results.target.name)
        axes.set(xlabel=f"Actual {name}", ylabel=f"Predicted {name}")
        axes.xaxis.set_major_formatter(compact_ticks())
        axes.yaxis.set_major_formatter(compact_ticks())

    sample = f" One in {every} is drawn." if every > 1 else ""
    caption = f"Predicted against actual values of the {which}. On the line, they agree.{sample}"
    return draw(f"{results.key}-predicted", caption, paint, (4.6, 4))
