"""What the whole corpus holds, and what to do next."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.axes import Axes

from corpusmill.audit.results import Depth, Results, TargetResults
from corpusmill.errors import counted
from corpusmill.report.canvas import BLUE, compact_ticks, draw, short
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Table

_ROWS_SHOWN = 5


def holdings(results: Results) -> Iterator[Part]:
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
    elif results.config.labels and results.config.labels.sampling == "random":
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


def next_steps(results: Results) -> Iterator[Part]:
    for each in results.targets:
        if each.depth:
            yield Heading(each.target.name)
            yield from _agreement(each)
            yield from _sheets(each, each.depth)


def _agreement(target: TargetResults) -> Iterator[Paragraph]:
    if agreement := target.agreement:
        model = agreement.model_with_coders
        yield Paragraph(
            f"On the {counted(agreement.n_documents, 'document')} with several coders, "
            f"Krippendorff's alpha among the coders is {agreement.among_coders:.2f}"
            + ("" if model is None else f", and between the model and a coder {model:.2f}")
            + f". The coders are tied on {len(target.coded.ties):,}, which count as unlabelled."
        )


def _sheets(target: TargetResults, depth: Depth) -> Iterator[Part]:
    folder = f"targets/{target.key}"
    review, label_next = depth.suggestions.review, depth.suggestions.label_next
    if review:
        yield Paragraph(
            f"Check the {counted(len(review), 'label')} in {folder}/review.csv, the most "
            "doubtful first. Change one only if the document itself shows it to be wrong: "
            "following the model would inflate its score."
        )
        rows: Sequence[Sequence[Cell]] = review[:_ROWS_SHOWN]
        yield Table(
            f"{target.key}-review",
            "The first labels to review.",
            ["Document", "Label", "Predicted", "Opening"],
            rows,
        )
    else:
        yield Paragraph("The model disagrees with none of the labels.")
    if label_next:
        yield Paragraph(
            f"Label the {counted(len(label_next), 'document')} in {folder}/label_next.csv "
            "next. Those that the model is least sure of come first. Save a copy "
            "outside results/, fill it in, and list both sheets, as in labels: "
            "{path: [labels.csv, more.csv]}."
        )
        rows = label_next[:_ROWS_SHOWN]
        yield Table(
            f"{target.key}-label-next",
            "The first documents to label.",
            ["Document", "Opening"],
            rows,
        )
