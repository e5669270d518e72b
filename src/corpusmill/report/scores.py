"""Every model's scores, in the terms that a paper uses."""

from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes

from corpusmill.audit.results import Results, TargetResults
from corpusmill.evaluation.comparison import SIGNIFICANCE
from corpusmill.models.registry import STACK
from corpusmill.report.canvas import BLUE, GREY, compact_ticks, draw, short
from corpusmill.report.headlines import headline
from corpusmill.report.parts import Cell, Figure, Paragraph, Part, Table
from corpusmill.report.phrasing import span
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


def score_parts(results: Results, target: TargetResults) -> Iterator[Part]:
    metrics = target.evaluation.metrics
    name = NAMES[metrics.metric]
    yield Paragraph(
        f"{headline(results, target)} {name[0].upper()}{name[1:]} {_MEANINGS[metrics.metric]}. The "
        "baseline gives every document the same answer."
        + " The stack joins several models, one for each kind of feature."
        * (STACK in metrics.models)
    )
    yield _model_chart(target)
    yield from _tables(target)


def _settings(parameters: Mapping[str, Any]) -> str:
    """Those that the config can set stand under their keys, and the rest in words."""
    phrases = []
    for key, value in parameters.items():
        match key:
            case "form":
                phrases.append("learned as a number" if value == "number" else "learned as classes")
            case "transform":
                phrases.append(f"on the {'square root' if value == 'sqrt' else 'logarithm'}")
            case "tree_share":
                phrases += [f"{value:.0%} from trees"] * bool(value)
            case "k":
                phrases.append(f"{value:,} features")
            case _:
                phrases.append(f"{key} {value}")
    return ", ".join(phrases)


def _tables(results: TargetResults) -> Iterator[Table]:
    metrics = results.evaluation.metrics
    metric = metrics.metric
    rows: list[list[Cell]] = []
    others: list[list[Cell]] = []
    for name, scores in metrics.models.items():
        rows.append([name, scores.cv[metric]])
        if scores.test:
            rows[-1] += [scores.test[metric], span((scores.interval or {}).get(metric))]
            rows[-1] += [scores.p_against_chosen, scores.p_against_baseline]
        rows[-1].append("" if name == "baseline" else _settings(scores.parameters))
        others.append([name, *(scores.test or scores.cv).values()])
    tested = ["Test", "95% interval", "p against chosen", "p against baseline"]
    chosen = list(metrics.models).index(metrics.chosen)
    yield Table(
        f"{results.key}-scores",
        f"Scores by {NAMES[metric]}. The model in bold was chosen by cross-validation on the "
        "training documents."
        + " The p-values are from a paired bootstrap, adjusted by Holm's method."
        * bool(metrics.n_test),
        ["Model", "Cross-validation", *(tested if metrics.n_test else []), "Settings"],
        rows,
        marked_row=chosen,
    )
    yield Table(
        f"{results.key}-all-metrics",
        f"Every metric, {'on the test documents' if metrics.n_test else 'in cross-validation'}.",
        ["Model", *(NAMES[name] for name in results.target.type.metrics)],
        others,
        marked_row=chosen,
    )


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
