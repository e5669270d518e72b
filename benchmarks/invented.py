"""Invented corpora of any size, with the word frequencies of a natural language."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

_SYLLABLES = [first + second for first, second in product("bcdfghklmnprstvw", "aeiou")]
_WORDS = np.array(
    ["".join(each) for n in (1, 2, 3) for each in product(_SYLLABLES, repeat=n)][:100_000],
    dtype=object,
)
_ZIPF = np.cumsum(1 / np.arange(1, len(_WORDS) + 1) ** 1.1)
N_CLASSES = 4


def texts(numbers: range, length: int, classes: int = N_CLASSES) -> Iterator[tuple[int, list[str]]]:
    """Each document's words. One in twenty is moved along the vocabulary by its class."""
    chance = np.random.default_rng(numbers.start)
    for number in numbers:
        ranks = np.searchsorted(_ZIPF, chance.random(length) * _ZIPF[-1])
        ranks += (chance.random(length) < 0.05) * 500 * (1 + number % classes)
        yield number, _WORDS[ranks % len(_WORDS)].tolist()


def write_pages(folder: Path, numbers: range) -> None:
    """Pages of 300 words, which is about as many as webkb's have."""
    for number, words in texts(numbers, 300):
        lines = [" ".join(words[start : start + 10]) for start in range(0, len(words), 10)]
        links = "".join(f'<li><a href="/{line[:4]}">{line}</a>' for line in lines[2:6])
        body = "".join(f'<p class="text {line[:2]}">{line}.</p>\n' for line in lines[6:])
        path = folder / f"{number // 1000:04}" / f"{number}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"<html><title>{lines[0]}</title><h1>{lines[1]}</h1><ul>{links}</ul>{body}")


def write_table(
    path: Path, count: int, length: int, labelled: int, classes: int = N_CLASSES
) -> None:
    with path.open("w") as file:
        file.write("id,label,text\n")
        for number, words in texts(range(count), length, classes):
            file.write(
                f"{number},{number % classes if number < labelled else ''},{' '.join(words)}\n"
            )
