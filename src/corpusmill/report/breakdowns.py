"""The means of some measures of every document, by label and by the columns of estimate.by."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.audit.results import Results
from corpusmill.corpus.groupings import cross, group_by
from corpusmill.paths import file_names
from corpusmill.report.canvas import COLOURS, compact_ticks, draw, legend, short, style_of
from corpusmill.report.labels import levels_of
from corpusmill.report.parts import Figure, Part, Table, folded

_MOST_ACROSS, _ROWS_SHOWN = 10, 60


def breakdowns(results: Results, name: str, what: str, measures: pd.DataFrame) -> Iterator[Part]:
    """`measures` has a row for each id. `what` says what they are, as in "Per cent of the text"."""
    for target in results.targets if results.labelled else ():
        assert results.labelled
        rows = target.task.labelled(results.labelled.split.described)
        own = measures.loc[[target.task.features.ids[row] for row in rows]]
        titles, levels = levels_of(target)
        if target.target.classes:
            titles, members = target.target.classes, target.members[rows]
        else:
            members = np.eye(len(titles))[levels[rows]]
        means = divide(
            members.T @ own.fillna(0).to_numpy(), members.T @ own.notna().to_numpy(), np.nan
        )
        caption = f"{what}, by {target.target.name}, in the training documents."
        table = _table(f"{name}-by-{target.key}", caption, titles, list(own), means)
        yield from folded(f"By {target.target.name}", [table])
    keys = file_names(results.estimation.by)
    for entry, columns in results.estimation.by.items():
        first, *rest = (group_by(results.columns[each], list(measures.index)) for each in columns)
        titles, codes = first.names, first.codes
        if rest:
            codes, *pairs = cross(first, *rest)
            titles = [f"{first.names[a]}, {rest[0].names[b]}" for a, b in zip(*pairs, strict=True)]
        means, key = _means(measures, codes, len(titles)), f"{name}-by-column-{keys[entry]}"
        if not rest and np.isfinite(first.positions).sum() > 2:
            yield _lines(key, what, entry, np.array(first.positions), list(measures), means)
        sizes = np.bincount(codes[codes >= 0], minlength=len(titles))
        titles = [f"{title} ({size:,})" for title, size in zip(titles, sizes, strict=True)]
        caption = f"{what}, by {entry}, with each group's number of documents."
        yield from folded(f"By {entry}", [_table(key, caption, titles, list(measures), means)])


def _means(measures: pd.DataFrame, codes: IntArray, count: int) -> FloatArray:
    return measures.groupby(codes).mean().reindex(range(count)).to_numpy()


def _table(
    name: str, caption: str, groups: Sequence[str], titles: Sequence[str], means: FloatArray
) -> Table:
    """`means` is of shape (groups, measures). Each measure is shaded by its own highest."""
    sizes = np.nan_to_num(np.abs(means))
    shades = divide(sizes, sizes.max(axis=0)) * 0.8
    if len(groups) <= max(_MOST_ACROSS, len(titles)):
        groups, titles, means, shades = titles, groups, means.T, shades.T
    rows = [[group, *own] for group, own in zip(groups, means.round(3).tolist(), strict=True)]
    return Table(name, caption, ["", *titles], rows, shades.tolist(), most_shown=_ROWS_SHOWN)


def _lines(
    name: str, what: str, column: str, places: FloatArray, titles: Sequence[str], means: FloatArray
) -> Figure:
    swings = np.nan_to_num(pd.DataFrame(means).std().to_numpy())
    shown = np.sort(np.argsort(-swings, kind="stable")[: len(COLOURS) - 2])

    def paint(axes: Axes) -> None:
        for level, each in enumerate(shown):
            axes.plot(places, means[:, each], label=" ", marker=".", **style_of(level, lines=True))
        axes.set_xlabel(short(column))
        axes.xaxis.set_major_formatter(compact_ticks())
        axes.grid(axis="y")
        legend(axes, [titles[each] for each in shown])

    most = " Those that change most are drawn." * (len(shown) < len(titles))
    return draw(name, f"{what}, by {column}.{most}", paint, (7, 3.4))
