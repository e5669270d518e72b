"""The look that every figure shares."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter

from corpusmill.report.parts import Figure

# Okabe and Ito's colours, which stay distinct under every common colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442")
BLUE, GREY = COLOURS[0], "#777777"

_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "figure.constrained_layout.use": True,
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
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Canvas(figsize=size)
        paint(canvas.add_subplot())
        svg = io.StringIO()
        canvas.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return Figure(name, caption, svg.getvalue())


def short(text: str, length: int = 28) -> str:
    """A label that fits, without the control characters that SVG cannot hold."""
    plain = "".join(mark if mark.isprintable() else " " for mark in text)
    return plain if len(plain) <= length else f"{plain[: length - 1]}…"


def _compact(value: float, _: object) -> str:
    for size, suffix in ((1e9, "bn"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e3 if suffix == 'k' else size):g}{suffix}"
    return f"{round(value, 10):g}"


def compact_ticks() -> FuncFormatter:
    return FuncFormatter(_compact)
