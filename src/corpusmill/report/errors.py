"""Every model's scores, and where the chosen one errs."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from corpusmill.analysis.excerpts import opening
from corpusmill.arrays import FloatArray, divide, highest_first
from corpusmill.audit.results import Results, TargetResults
from corpusmill.models.predictions import Predictions
from corpusmill.report.canvas import BLUE, GREY, MOST_POINTS, compact_ticks, draw, short
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Row, Table, folded
from corpusmill.report.phrasing import span
from corpusmill.report.scores import score_parts
from corpusmill.targets.calibration import COVERAGE
from corpusmill.targets.metrics import NAMES, score

_MOST_GROUPS = 12
_WORST_SHOWN, _MIX_UPS_SHOWN = 8, 10


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        evaluation = each.evaluation
        yield from [Heading(each.target.name)] * (len(results.targets) > 1)
        shown = evaluation.test if evaluation.metrics.n_test else evaluation.unseen
        which = (
            "test documents" if evaluation.metrics.n_test else "documents, predicted out of fold"
        )
        truth = each.truth[shown.rows]
        more: list[Table | Figure]
        if each.target.classes:
            true, predicted = each.members[shown.rows], each.target.type.outcomes(shown.values)
            mistakes = _confusion if each.target.type.is_exclusive else _mix_ups
            yield Row([table(each, true, predicted, which) for table in (mistakes, _by_class)])
            more = [*_reliability(each, shown, which), *_by_group(results, each, shown)]
        else:
            more = list(_by_group(results, each, shown))
            yield _against_actual(each, truth, shown.values, which)
            inside = (shown.certainty[:, 0] <= truth) & (truth <= shown.certainty[:, 1])
            yield Paragraph(
                "Each prediction comes with a range that should hold the true value "
                f"{COVERAGE:.0%} "
                f"of the time. It does for {inside.mean():.0%} of the {which}."
            )
        yield from folded("The worst errors", _worst(results, each, shown, which))
        yield from folded("Where it can be trusted", [Row(more)])
        yield from folded("The score to quote, and every model's", score_parts(results, each))


def _confusion(
    results: TargetResults, true: FloatArray, predicted: FloatArray, which: str
) -> Table:
    classes, counts = results.target.classes, (true.T @ predicted).astype(int)
    return Table(
        f"{results.key}-confusion",
        f"Confusion matrix of the {which}: the label down, the prediction across.",
        ["", *classes],
        [[name, *row] for name, row in zip(classes, counts.tolist(), strict=True)],
        shades=divide(counts, counts.sum(axis=1, keepdims=True)).tolist(),
    )


def _mix_ups(results: TargetResults, true: FloatArray, predicted: FloatArray, which: str) -> Table:
    classes, counts = results.target.classes, (true > predicted).T @ ((predicted > true) * 1.0)
    pairs = (divmod(each, len(classes)) for each in highest_first(counts.ravel(), _MIX_UPS_SHOWN))
    return Table(
        f"{results.key}-confusion",
        f"The labels that were most often missed where another was wrongly given, in the {which}.",
        ["Missed", "Given instead", "Documents"],
        [[classes[missed], classes[given], int(counts[missed, given])] for missed, given in pairs],
    )


def _by_class(results: TargetResults, true: FloatArray, predicted: FloatArray, which: str) -> Table:
    header, name = ["Class", "Documents", "Precision", "Recall", "F1"], f"{results.key}-by-class"
    if tested := results.evaluation.metrics.classes:
        rows: list[list[Cell]] = [
            [title, own.documents, own.precision, own.recall, own.f1, span(own.interval)]
            for title, own in tested.items()
        ]
        weighted = "" if results.evaluation.weighting.is_even else ", weighted to the corpus"
        caption = f"Scores by class on the {which}{weighted}."
        return Table(name, caption, [*header, "95% interval"], rows)
    right, true, predicted = (each.sum(axis=0) for each in (true * predicted, true, predicted))
    shares = [
        divide(2 * right, total, np.nan) for total in (2 * predicted, 2 * true, true + predicted)
    ]
    columns = [
        results.target.classes,
        true.astype(int).tolist(),
        *(each.tolist() for each in shares),
    ]
    return Table(name, f"Scores by class on the {which}.", header, list(zip(*columns, strict=True)))


def _against_actual(
    results: TargetResults, truth: FloatArray, predicted: FloatArray, which: str
) -> Figure:
    every = -(-len(truth) // MOST_POINTS)

    def paint(axes: Axes) -> None:
        axes.axline((truth.mean(), truth.mean()), slope=1, color=GREY, linewidth=1)
        axes.plot(truth[::every], predicted[::every], "o", color=BLUE, alpha=0.45, ms=4, mew=0)
        limits = [*axes.get_xlim(), *axes.get_ylim()]
        axes.set(xlim=(min(limits), max(limits)), ylim=(min(limits), max(limits)))
        name = short(results.target.name)
        axes.set(xlabel=f"Actual {name}", ylabel=f"Predicted {name}")
        axes.xaxis.set_major_formatter(compact_ticks())
        axes.yaxis.set_major_formatter(compact_ticks())

    sample = f" One in {every} is drawn." if every > 1 else ""
    caption = f"Predicted against actual values of the {which}. On the line, they agree.{sample}"
    return draw(f"{results.key}-predicted", caption, paint, (4.6, 4))


def _reliability(results: TargetResults, shown: Predictions, which: str) -> Iterator[Figure]:
    rows, places = np.nonzero(results.target.type.outcomes(shown.values))
    confidence, right = shown.certainty[rows, places], results.members[shown.rows[rows], places]
    if not len(rows):
        return
    bands = np.array_split(
        np.argsort(confidence, kind="stable"),
        int(np.clip(len(right) // 40, min(3, len(right)), 10)),
    )

    weights = np.ones(len(right))
    if results.evaluation.metrics.n_test:
        weights = results.evaluation.weighting.weights[shown.rows[rows]]

    def paint(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=1)
        axes.plot(
            [np.average(confidence[band], weights=weights[band]) for band in bands],
            [np.average(right[band], weights=weights[band]) for band in bands],
            "o-",
            color=BLUE,
        )
        axes.set(xlabel="stated confidence", ylabel="share that is right")

    caption = (
        f"Calibration on the {which}, in bands of equal size. On the line, confidence can be "
        "taken at its word."
    )
    yield draw(f"{results.key}-calibration", caption, paint, (3.6, 3.2))


def _by_group(results: Results, target: TargetResults, shown: Predictions) -> Iterator[Table]:
    groups = results.labelled.labels.groups if results.labelled else None
    if not groups:
        return
    names = np.array([groups.get(target.task.features.ids[row], "") for row in shown.rows])
    metric = {"class": "accuracy", "multilabel": "micro_f1"}.get(target.target.kind, "mae")
    rows: list[list[Cell]] = []
    for name, size in Counter(filter(None, names.tolist())).most_common(_MOST_GROUPS):
        rows.append(
            [
                name,
                size,
                score(metric, target.truth[shown.rows][names == name], shown.values[names == name]),
            ]
        )
    column = results.config.split.group_column or ""
    yield Table(
        f"{target.key}-by-group",
        f"Scores in the largest groups of {column}.",
        [column, "Documents", NAMES[metric]],
        rows,
    )


def _worst(
    results: Results, target: TargetResults, shown: Predictions, which: str
) -> Iterator[Table]:
    truth = target.truth[shown.rows]
    is_class = target.target.type.level == "nominal"
    worst = highest_first(
        target.target.type.label_issue_scores(shown.values, shown.certainty, truth)
        if is_class
        else np.abs(truth - shown.values),
        _WORST_SHOWN,
    )
    ids = [target.task.features.ids[row] for row in shown.rows[worst]]
    texts = results.texts_of(ids)
    labels = (
        target.target.type.as_labels(values[worst]).to_pylist() for values in (truth, shown.values)
    )
    if ids:
        yield Table(
            f"{target.key}-worst-errors",
            f"The {'most confident' if is_class else 'largest'} errors among the {which}. "
            "corpusmill explain shows what led to one.",
            ["Document", "Label", "Predicted", "Opening"],
            list(zip(ids, *labels, (opening(texts[id]) for id in ids), strict=True)),
        )
