"""How the prediction moves through a document, passage by passage."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from corpusmill.audit.results import Results
from corpusmill.errors import counted
from corpusmill.report.canvas import SMALL, draw, legend, short, style_of
from corpusmill.report.parts import Figure, Paragraph, Part, Row
from corpusmill.targets.target import Target

_MOST_DOCUMENTS, _MOST_LINES, _MOST_POINTS = 6, 4, 60
_PROBABILITY = "probability"


def parts(results: Results) -> Iterator[Part]:
    if (passages := results.passages) is None:
        return
    sizes = passages.groupby("id").size()
    yield Paragraph(
        f"The {counted(len(sizes), 'document')} were cut into {counted(len(passages), 'passage')}. "
        "passages.parquet has each one's place in its document, and any prediction."
    )
    long = passages[passages["id"].isin(sizes.index[sizes >= min(4, max(2, sizes.max()))])]
    for each in results.targets if len(long) else ():
        target, split = each.target, each.task.features.ids
        columns = _columns(target, passages)
        axis = _PROBABILITY if target.classes else target.name
        swings = long.groupby("id")[list(columns.values())].std().sum(axis=1).round(9)
        is_new = ~swings.index.isin(
            [split[row] for row in each.task.labelled(np.arange(len(split)))]
        )
        order = np.lexsort((-swings.to_numpy(), ~is_new))[:_MOST_DOCUMENTS]
        yield Paragraph(
            f"The documents in which the prediction of {target.name} moves most, unlabelled ones "
            "first. One passage is less evidence than a whole document, so expect some swings by "
            "chance."
        )
        yield Row(
            [
                _course(f"{each.key}-passages-{place}", long[long["id"] == id], columns, axis)
                for place, id in enumerate(swings.index[order], 1)
            ]
        )
    if results.hits and len(long):
        rates = {
            x: f"dictionaries.{x}" if f"dictionaries.{x}" in passages else x for x in results.hits
        }
        swings = long.groupby("id")[list(rates.values())].std().sum(axis=1).round(9)
        yield Paragraph("The documents in which the dictionaries' rates move most.")
        yield Row(
            [
                _course(
                    f"dictionaries-passages-{place}", long[long["id"] == id], rates, "rate per word"
                )
                for place, id in enumerate(swings.nlargest(_MOST_DOCUMENTS).index, 1)
            ]
        )


def _columns(target: Target, passages: pd.DataFrame) -> dict[str, str]:
    """Those to draw, by their titles: each class's probability, or the number."""
    columns = {name: f"{target.name}_p_{name}" for name in target.classes}
    has_all = columns and set(columns.values()) <= set(passages.columns)
    return columns if has_all else {target.name: f"{target.name}_predicted"}


def _course(name: str, passages: pd.DataFrame, columns: dict[str, str], axis: str) -> Figure:
    every = -(-len(passages) // _MOST_POINTS)
    means = (
        passages[["passage", *columns.values()]].groupby(np.arange(len(passages)) // every).mean()
    )
    titles = sorted(columns, key=lambda title: -means[columns[title]].max())[:_MOST_LINES]
    titles = [title for title in columns if title in titles]

    def paint(axes: Axes) -> None:
        for title in titles:
            style = style_of(list(columns).index(title), lines=True)
            axes.plot(means["passage"], means[columns[title]], label=" ", marker=".", **style)
        axes.set_xlabel("passage")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.set_ylabel(short(axis))
        if axis == _PROBABILITY:
            axes.set_ylim(-0.03, 1.03)
        legend(axes, titles)

    averaged = f", in means of {every} passages" * (every > 1)
    return draw(name, f"{passages['id'].iloc[0]}{averaged}", paint, SMALL)
