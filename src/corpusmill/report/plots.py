"""Histograms, bar charts and scatter plots of features, by label."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.features.transforms.numbers import is_heavy_tailed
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
from corpusmill.report.parts import Figure
from corpusmill.report.phrasing import compact

_MOST_BARS = 10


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


def histogram(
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


def bar_chart(
    place: int, name: str, column: pd.Series, names: list[str], levels: IntArray
) -> Figure:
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


def scatter_plot(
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
