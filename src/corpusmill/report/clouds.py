"""Word clouds, set in rows so that they are legible in any script and font."""

import unicodedata
from collections.abc import Mapping
from html import escape

from corpusmill.report.canvas import short
from corpusmill.report.parts import Figure

_WIDTH, _HEIGHT = 300, 190
_SMALLEST, _LARGEST = 10, 28
_GAP = 7
_INKS = ("#004a75", "#0072b2", "#44505a")


def word_cloud(name: str, caption: str, weights: Mapping[str, float]) -> Figure:
    """`weights` come heaviest first. The heaviest words go in the middle."""
    high, low = max(weights.values()) ** 0.5, min(weights.values()) ** 0.5
    rows: list[list[tuple[str, float, float]]] = [[]]
    for word, weight in weights.items():
        size = _SMALLEST + (_LARGEST - _SMALLEST) * (weight**0.5 - low) / ((high - low) or 1)
        text = short(word, 16)
        width = min(size * sum(map(_em_width, text)), _WIDTH - 2 * _GAP)
        if sum(each[2] + _GAP for each in rows[-1]) + width > _WIDTH - _GAP:
            if sum(map(_height, rows)) + 1.2 * size > _HEIGHT:
                break
            rows.append([])
        rows[-1].insert(len(rows[-1]) % 2 * len(rows[-1]), (text, size, width))
    marks: list[str] = []
    top = (_HEIGHT - sum(map(_height, rows))) / 2
    for row in rows[1::2][::-1] + rows[::2]:
        left = (_WIDTH - sum(each[2] + _GAP for each in row) + _GAP) / 2
        for text, size, width in row:
            marks.append(
                f'<text x="{left:.1f}" y="{top + 0.8 * _height(row):.1f}" font-size="{size:.1f}" '
                f'textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs" '
                f'fill="{_INKS[len(marks) % len(_INKS)]}">{escape(text)}</text>'
            )
            left += width + _GAP
        top += _height(row)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif">{"".join(marks)}</svg>\n'
    )
    return Figure(name, caption, lambda: svg)


def _height(row: list[tuple[str, float, float]]) -> float:
    return 1.2 * max(size for _, size, _ in row)


def _em_width(mark: str) -> float:
    if unicodedata.east_asian_width(mark) in "WF":
        return 1.0
    if unicodedata.category(mark) == "Mn":
        return 0.0
    return 0.3 if mark in "fijlrt'.," else 0.82 if mark in "mw" else 0.56
