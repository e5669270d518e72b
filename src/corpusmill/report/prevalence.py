"""What the whole corpus holds: each class's share, or a number's spread."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from corpusmill.audit.results import Depth, Results, TargetResults
from corpusmill.report.canvas import BLUE, compact_ticks, draw, short
from corpusmill.report.parts import Figure, Heading, Paragraph, Part, Table


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        if each.depth and results.labelled:
            yield Heading(each.target.name)
            if each.depth.shares:
                yield from _shares(results, each, each.depth)
            else:
                yield _predicted(
                    each, results.labelled.predictions[f"{each.target.name}_predicted"]
                )


def _shares(results: Results, target: TargetResults, depth: Depth) -> Iterator[Part]:
    rest = len(results.features) - len(target.evaluation.unseen.rows)
    if not rest:
        method = "Every document is labelled, so these shares are counted, and exact."
    elif results.config.labels.sampling == "random":
        method = (
            f"The shares among the {rest:,} unlabelled documents are prediction-powered. That "
            "holds only if the labelled ones are a random sample, as labels.sampling says."
        )
    else:
        method = (
            f"The shares among the {rest:,} unlabelled documents are adjusted by the model's known "
            "errors, which assumes that it errs on them as on the labelled ones. If those are a "
            "random sample, set labels.sampling to random for narrower intervals."
        )
    yield Paragraph(method)
    yield Table(
        f"{target.key}-prevalence",
        f"Per cent of all {len(results.features):,} readable documents. Predicted is before the "
        "correction.",
        ["Class", "Estimate", "95% low", "95% high", "Predicted"],
        [
            [
                name,
                *(100 * value for value in (share.estimate, share.low, share.high, share.counted)),
            ]
            for name, share in depth.shares.items()
        ],
    )


def _predicted(target: TargetResults, values: pd.Series) -> Figure:
    def paint(axes: Axes) -> None:
        axes.hist(values, 30, color=BLUE)
        axes.set(xlabel=f"predicted {short(target.target.name)}", ylabel="documents")
        axes.xaxis.set_major_formatter(compact_ticks())

    caption = "Predictions for all documents. They spread less than the true values do."
    return draw(f"{target.key}-all-predictions", caption, paint)
