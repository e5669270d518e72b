"""The look that every figure shares."""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.report.parts import Figure
from corpusmill.report.phrasing import compact
from corpusmill.terminal import printable

# Okabe and Ito's colours, which stay distinct under every common colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442")
BLUE, GREY = COLOURS[0], "#777777"
SMALL = (3.1, 2.6)
MOST_POINTS = 1500

_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, and the reader's fonts draw any script
    "svg.hashsalt": "corpusmill",  # equal figures give equal bytes
    "text.parse_math": False,  # a dollar sign is a dollar sign
}


def draw(
    name: str, caption: str, paint: Callable[[Axes], object], size: tuple[float, float] = (4.6, 3.2)
) -> Figure:
    return Figure(name, caption, partial(_as_svg, paint, size))


def _as_svg(paint: Callable[[Axes], object], size: tuple[float, float]) -> str:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Canvas(figsize=size, dpi=72)  # that of SVG
        FigureCanvasSVG(canvas)
        paint(canvas.add_subplot())
        # Left to savefig, the layout would cost a whole further drawing.
        ConstrainedLayoutEngine().execute(canvas)
        svg = io.StringIO()
        canvas.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return printable(svg.getvalue())


def short(text: str, length: int = 28) -> str:
    """A label that fits, without the control characters that SVG cannot hold."""
    plain = "".join(mark if mark.isprintable() else " " for mark in text)
    return plain if len(plain) <= length else f"{plain[: length - 1]}…"


def compact_ticks() -> FuncFormatter:
    return FuncFormatter(lambda value, _: compact(value, digits=6))


def style_of(level: int, *, lines: bool = False) -> dict[str, Any]:
    """A level differs from the others in shape as well as in colour."""
    colour = {"color": COLOURS[level % len(COLOURS)]}
    if lines:
        return colour | {"linestyle": ("-", "--", "-.", ":")[level % 4]}
    return colour | {"marker": "os^Dv<>ph*X"[level % 11], "linestyle": ""}


def legend(axes: Axes, names: Sequence[str]) -> None:
    """Name the labelled artists, in the order drawn. Given this way, a name may start with _."""
    if len(names) > 1:
        titles = [short(name, 22) for name in names]
        inches = axes.figure.bbox.width / axes.figure.dpi
        columns = max(1, int(inches / (0.5 + 0.065 * max(map(len, titles)))))
        axes.figure.legend(
            axes.get_legend_handles_labels()[0],
            titles,
            loc="outside upper center",
            ncols=columns,
            fontsize=8,
            handlelength=1.6,
            columnspacing=1,
            handletextpad=0.4,
        )


def scatter_by(axes: Axes, points: FloatArray, names: Sequence[str], levels: IntArray) -> None:
    """Points of level -1 are drawn faintly, behind the rest."""
    every = len(points) // MOST_POINTS + 1
    points, levels = points[::every], levels[::every]
    axes.plot(*points[levels < 0].T, ".", color="#cccccc", markersize=3)
    for level in range(len(names)):
        axes.plot(
            *points[levels == level].T, label=" ", alpha=0.7, ms=3.5, mew=0, **style_of(level)
        )
    legend(axes, names)
