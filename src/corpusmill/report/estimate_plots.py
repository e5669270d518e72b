"""Figures of estimates by group: points for categories, and lines for time or any other number."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from corpusmill.analysis.estimates.tables import Breakdown
from corpusmill.arrays import FloatArray, IntArray
from corpusmill.report.canvas import COLOURS, compact_ticks, draw, legend, short, style_of
from corpusmill.report.parts import Figure
from corpusmill.targets.target import Target

_MOST_ROWS, _MOST_PANELS = 20, 6
# One line or set of points: its name, its groups, and its class.
_Series = tuple[str, IntArray, int]


def plot_breakdown(name: str, breakdown: Breakdown, target: Target) -> Iterator[Figure]:
    """One figure, with a series for each class; or for two columns, one for each class."""
    totals = breakdown.documents @ breakdown.means.estimates
    titles, places = target.classes or [target.name], _largest(totals, len(COLOURS))
    what = "Per cent of documents" if target.classes else f"Mean {target.name}"
    caption = (
        f"{what}, with 95% intervals."
        if np.isfinite(breakdown.means.lows).any()
        else f"{what}, uncorrected."
    )
    if len(breakdown.values[0]) == 1:
        groups = np.arange(len(breakdown.values))
        yield _figure(
            name, caption, "", breakdown, target, [(titles[each], groups, each) for each in places]
        )
        return
    firsts = np.array([values[0] for values in breakdown.values])
    levels = list(dict.fromkeys(firsts.tolist()))
    sizes = np.array([breakdown.documents[firsts == level].sum() for level in levels])
    shown = [levels[each] for each in _largest(sizes, len(COLOURS))]
    for place in _largest(totals, _MOST_PANELS):
        series = [(level, np.flatnonzero(firsts == level), place) for level in shown]
        yield _figure(f"{name}-{place + 1}", caption, titles[place], breakdown, target, series)


def _largest(sizes: FloatArray, most: int) -> list[int]:
    return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())


def _figure(
    name: str,
    caption: str,
    title: str,
    breakdown: Breakdown,
    target: Target,
    series: Sequence[_Series],
) -> Figure:
    lasts = np.array([values[-1] for values in breakdown.values])
    is_ordered = len(np.unique(breakdown.positions[np.isfinite(breakdown.positions)])) > 1
    levels = list(dict.fromkeys(lasts.tolist()))
    sizes = np.array([breakdown.documents[lasts == level].sum() for level in levels])
    rows = [levels[each] for each in _largest(sizes, _MOST_ROWS)]
    unit = 100 if target.classes else 1

    def paint(axes: Axes) -> None:
        if is_ordered:
            _over_axis(axes, breakdown, series, unit)
        else:
            _in_rows(axes, breakdown, series, unit, rows)
        along = axes.yaxis if is_ordered else axes.xaxis
        along.set_label_text("per cent" if target.classes else f"mean {short(target.name)}")
        along.set_major_formatter(compact_ticks())
        along.grid(True)
        if target.classes:
            (axes.set_ylim if is_ordered else axes.set_xlim)(0, None)
        axes.set_title(short(title), loc="left", fontweight="bold")
        legend(axes, [each[0] for each in series])

    if not is_ordered and len(rows) < len(levels):
        caption += f" These are the {len(rows)} largest groups."
    height = 3.2 if is_ordered else 1.2 + len(rows) * (0.16 + 0.08 * len(series))
    return draw(name, caption, paint, (4.8, height))


def _ends(
    breakdown: Breakdown, groups: IntArray, place: int, unit: int
) -> tuple[FloatArray, FloatArray]:
    """The estimates, and how far their intervals reach to each side."""
    means = breakdown.means
    middles, lows, highs = (
        unit * own[groups, place] for own in (means.estimates, means.lows, means.highs)
    )
    return middles, np.nan_to_num(np.maximum([middles - lows, highs - middles], 0))


def _over_axis(axes: Axes, breakdown: Breakdown, series: Sequence[_Series], unit: int) -> None:
    positions = breakdown.positions
    ticks = {
        own: values[-1]
        for own, values in zip(positions, breakdown.values, strict=True)
        if np.isfinite(own)
    }
    places = np.array(sorted(ticks))
    step = min(np.diff(places).min() / (len(series) + 1), np.ptp(places) / 70)
    for level, (_, groups, place) in enumerate(series):
        groups = groups[np.isfinite(positions[groups])]
        middles, reach = _ends(breakdown, groups, place, unit)
        shift = step * (level - (len(series) - 1) / 2)
        style = style_of(level) | style_of(level, lines=True)
        axes.errorbar(
            positions[groups] + shift,
            middles,
            reach,
            label=" ",
            ms=4,
            lw=1.2,
            elinewidth=0.8,
            **style,
        )
    if any(" to under " in each for each in ticks.values()):
        axes.xaxis.set_major_formatter(compact_ticks())
    else:
        # Ticks at the groups themselves, as many as have room.
        room, kept = np.ptp(places) * max(map(len, ticks.values())) / 45, [places[0]]
        for each in places[1:]:
            kept += [each] * bool(each - kept[-1] >= room)
        axes.set_xticks(kept, [ticks[each] for each in kept])
    axes.set_xlabel(
        short(
            str(breakdown.by).rpartition(":")[2]
            if len(breakdown.values[0]) > 1
            else str(breakdown.by)
        )
    )


def _in_rows(
    axes: Axes, breakdown: Breakdown, series: Sequence[_Series], unit: int, rows: list[str]
) -> None:
    for level, (_, groups, place) in enumerate(series):
        groups = np.array(
            [each for each in groups if breakdown.values[each][-1] in rows], dtype=int
        )
        middles, reach = _ends(breakdown, groups, place, unit)
        shift = 0.7 * (level - (len(series) - 1) / 2) / len(series)
        heights = [rows.index(breakdown.values[each][-1]) + shift for each in groups]
        axes.errorbar(middles, heights, xerr=reach, label=" ", ms=4, lw=1.2, **style_of(level))
    axes.set_yticks(range(len(rows)), [short(each) for each in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
