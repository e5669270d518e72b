"""Descriptive statistics of the features, and pictures of those that go most with the label."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.evaluate.checks.inputs import far_out
from corpusmill.evaluate.results import Results
from corpusmill.prepare.numbers import is_heavy_tailed
from corpusmill.report.canvas import (
    BLUE,
    SMALL,
    compact_ticks,
    draw,
    legend,
    scatter_by,
    short,
    style_of,
)
from corpusmill.report.labels import shown_levels
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Row, Table
from corpusmill.report.phrasing import compact

_MOST_DRAWN = 6
_MOST_CORRELATED = 10
_MOST_BARS = 10
_MOST_ROWS = 20_000


def parts(results: Results) -> Iterator[Part]:
    named = results.named_features("declared") | results.named_features("columns")
    statistics = results.named_features("statistics")
    if named:
        yield Heading("Declared and sheet features")
        if numbers := _numeric(named):
            yield _described(
                "features", "Numbers and yes-or-no features of all documents, unscaled.", numbers
            )
    yield Heading("Text statistics")
    yield _described("text-statistics", "Of all documents. A rate is per word.", statistics)

    rows, names, levels, truth = _drawn_rows(results)
    numbers = {
        name: own.iloc[rows].to_numpy(float) for name, own in _numeric(statistics | named).items()
    }
    varied = {name: own for name, own in numbers.items() if len(np.unique(own[~np.isnan(own)])) > 2}
    strongest = sorted(
        varied, key=lambda name: (name not in named, -_association(varied[name], levels))
    )
    if not strongest:
        return
    yield Heading("Distributions")
    if results.targets:
        yield Paragraph(
            f"Of the training documents, by {results.targets[0].target.name}. The features that "
            "differ most come first."
        )
    yield Row(
        [
            _histogram(place, name, varied[name], names, levels)
            for place, name in enumerate(strongest[:_MOST_DRAWN], 1)
        ]
    )
    categories = {name: own.iloc[rows] for name, own in named.items() if own.dtype.kind in "bO"}
    bars = (
        _bars(place, name, own, names, levels)
        for place, (name, own) in enumerate(categories.items(), 1)
        if own.notna().any()
    )
    yield Row(list(islice(bars, _MOST_DRAWN)))
    if len(strongest) > 1:
        yield Heading("Correlations")
        first, second = ((name, varied[name]) for name in strongest[:2])
        against = [(results.targets[0].target.name, truth)] if truth is not None else []
        pairs = [(first, second), *((each, own) for each in (first, second) for own in against)]
        yield Row([_scatter(place, *pair, names, levels) for place, pair in enumerate(pairs, 1)])
        yield _correlations(
            dict(against) | {name: varied[name] for name in strongest[:_MOST_CORRELATED]}
        )


def _numeric(columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    return {name: own for name, own in columns.items() if own.dtype.kind in "bif"}


def _described(name: str, caption: str, columns: dict[str, pd.Series]) -> Table:
    rows: list[list[Cell]] = []
    for title, column in columns.items():
        values = column.astype(float)
        mean, spread, *places = values.agg(["mean", "std", "min", "median", "max"]).tolist()
        places = [int(each) if each.is_integer() else each for each in places]
        outliers = len(far_out(values.to_numpy())) if values.notna().any() else 0
        rows.append([title, mean, spread, *places, int(values.isna().sum()), outliers])
    header = ["Feature", "Mean", "SD", "Lowest", "Median", "Highest", "Missing", "Outliers"]
    return Table(name, caption, header, rows)


def _drawn_rows(results: Results) -> tuple[IntArray, list[str], IntArray, FloatArray | None]:
    """Rows of the feature table, the first target's levels, and its values if it is a number."""
    if not results.labelled:
        rows = np.arange(0, len(results.features), len(results.features) // _MOST_ROWS + 1)
        return rows, ["all"], np.zeros(len(rows), dtype=int), None
    target, split = results.targets[0], results.labelled.split
    own = target.task.labelled(split.described)
    own = own[:: len(own) // _MOST_ROWS + 1]
    names, levels = shown_levels(target)
    rows = pd.Index(results.features["id"]).get_indexer([split.ids[row] for row in own])
    return rows, names, levels[own], None if target.target.classes else target.truth[own]


def _association(values: FloatArray, levels: IntArray) -> float:
    """The share of the ranks' variance that lies between the levels."""
    ranks = pd.Series(values).rank()
    return round(float(ranks.groupby(levels).transform("mean").var() / ranks.var()), 9)


def _is_logged(values: FloatArray) -> bool:
    known = values[~np.isnan(values)]
    return bool(known.min() >= 0 and known.max() > 10 and is_heavy_tailed(known))


def _label_axis(axis: Axis, name: str, values: FloatArray) -> None:
    axis.set_label_text(short(name) + " (log scale)" * _is_logged(values))
    if _is_logged(values):
        powers = np.arange(int(np.log10(np.nanmax(values))) + 1)
        ticks = np.append(0, 10.0 ** powers[1:])
        low, high = axis.get_view_interval()
        ticks = ticks[(np.log1p(ticks) >= low) & (np.log1p(ticks) <= high)]
        ticks = ticks[:: len(ticks) // 6 + 1]
        axis.set_ticks(np.log1p(ticks), list(map(compact, ticks)))
    else:
        axis.set_major_formatter(compact_ticks())


def _placed(values: FloatArray) -> FloatArray:
    return np.log1p(values) if _is_logged(values) else values


def _edges(values: FloatArray) -> FloatArray:
    """The outermost half per cent is left off each end, or a few values would flatten the rest."""
    low, high = np.quantile(values, [0.005, 0.995], method="nearest")
    return np.histogram_bin_edges(values, 24, (low, high) if low < high else None)


def _histogram(
    place: int, name: str, values: FloatArray, names: list[str], levels: IntArray
) -> Figure:
    known = ~np.isnan(values)
    placed, distinct = _placed(values), np.unique(values[known])
    is_count = _is_count(values)
    edges = np.arange(distinct[0] - 0.5, distinct[-1] + 1) if is_count else _edges(placed[known])
    middles = (edges[1:] + edges[:-1]) / 2
    # A density is the histogram smoothed over about a bar, and counts are shown as they are.
    kernel = np.exp(
        -(((middles[:, None] - middles) / np.diff(edges)[0]) ** 2) * (50 if is_count else 0.5)
    )

    def shares(members: FloatArray) -> FloatArray:
        return 100 * divide(np.histogram(members, edges)[0], len(members))

    def paint(axes: Axes) -> None:
        axes.stairs(
            shares(placed[known]), edges, fill=True, color="#dde2e6" if len(names) > 1 else BLUE
        )
        for level in range(len(names) if len(names) > 1 else 0):
            own = shares(placed[known & (levels == level)]) @ (
                kernel / kernel.sum(axis=1, keepdims=True)
            )
            axes.plot(middles, own, label=" ", linewidth=1.4, **style_of(level, lines=True))
        _label_axis(axes.xaxis, name, values)
        axes.set_ylabel("% of documents")
        legend(axes, names)

    caption = f"{name}: bars for all documents" + (
        ", and a line for each label." if len(names) > 1 else "."
    )
    return draw(f"histogram-{place}", caption, paint, SMALL)


def _bars(place: int, name: str, column: pd.Series, names: list[str], levels: IntArray) -> Figure:
    cells = pd.DataFrame({"value": column.to_numpy(), "level": levels}).explode(
        "value", ignore_index=True
    )
    shown = (
        cells["value"]
        .map(lambda cell: {True: "yes", False: "no"}.get(cell, cell))
        .fillna("missing")
        .astype(str)
    )
    counts = pd.crosstab(shown, cells["level"]).reindex(columns=range(len(names)), fill_value=0)
    counts = counts.loc[
        counts.sum(axis=1).sort_values(ascending=False, kind="stable").index[:_MOST_BARS]
    ]

    def paint(axes: Axes) -> None:
        lefts = counts.cumsum(axis=1) - counts
        for level in range(len(names)):
            colour = style_of(level)["color"]
            axes.barh(
                range(len(counts)),
                counts[level],
                left=lefts[level],
                color=colour,
                edgecolor="white",
                label=" ",
            )
        axes.set_yticks(range(len(counts)), [short(value, 18) for value in counts.index])
        axes.invert_yaxis()
        axes.set_xlabel("documents")
        legend(axes, names)

    return draw(f"bars-{place}", f"{name}: its commonest values.", paint, SMALL)


def _is_count(values: FloatArray) -> bool:
    known = values[~np.isnan(values)]
    return bool(not _is_logged(values) and np.ptp(known) <= 30 and (known % 1 == 0).all())


def _parted(values: FloatArray, seed: int) -> FloatArray:
    """Small counts are nudged apart, or their points would hide each other."""
    nudges = np.random.default_rng(seed).uniform(-0.3, 0.3, len(values))
    return _placed(values) + nudges * _is_count(values)


def _scatter(
    place: int,
    across: tuple[str, FloatArray],
    up: tuple[str, FloatArray],
    names: list[str],
    levels: IntArray,
) -> Figure:
    def paint(axes: Axes) -> None:
        scatter_by(axes, np.column_stack([_parted(across[1], 0), _parted(up[1], 1)]), names, levels)
        _label_axis(axes.xaxis, *across)
        _label_axis(axes.yaxis, *up)

    return draw(f"scatter-{place}", f"{up[0]} against {across[0]}.", paint)


def _correlations(columns: dict[str, FloatArray]) -> Table:
    matrix = pd.DataFrame(columns).corr("spearman")
    return Table(
        "correlations",
        "Spearman correlations. The columns are numbered like the rows.",
        ["", *(str(place) for place in range(1, len(matrix) + 1))],
        [
            [f"{place}. {name}", *row]
            for place, (name, row) in enumerate(
                zip(columns, matrix.to_numpy().tolist(), strict=True), 1
            )
        ],
        shades=matrix.abs().fillna(0).to_numpy().tolist(),
    )
