"""Finds lines and sentences that many documents share, such as menus and licence notices."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from corpusmill.errors import listed
from corpusmill.terminal import printable

_LEAST_SHARE, _FEWEST_DOCUMENTS = 0.2, 5
# In words: a sentence that texts would not share by chance, and all that is shared together.
_SHORTEST_SENTENCE, _LEAST_TOTAL = 6, 8
_AT_EACH_END, _LONGEST_SHOWN, _MOST_LISTED = 20_000, 70, 20
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n\s*\n")


@dataclass(frozen=True)
class Boilerplate:
    # The most telling first, and the share of the documents that have the first.
    lines: list[str]
    share: float

    @property
    def patterns(self) -> list[str]:
        """For documents.drop_pattern. A menu's word is to go only where it is a line by itself."""
        escaped = (re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", printable(line)) for line in self.lines)
        return [x if x.count(" ") >= _SHORTEST_SENTENCE - 1 else f"^{x}$" for x in escaped][
            :_MOST_LISTED
        ]

    def describe(self, *, suggests_main: bool, most: int = _MOST_LISTED) -> str:
        shown = [
            f'"{x}"' if len(x) <= _LONGEST_SHOWN else f'"{x[:_LONGEST_SHOWN]}…"' for x in self.lines
        ]
        others = f" Others are {listed(shown[1:], most - 1)}." * (len(shown) > 1)
        fix = (
            "set documents.content to main, or list it in documents.drop_pattern"
            if suggests_main
            else "list it in documents.drop_pattern"
        )
        return (
            f"Many documents share the same lines, such as {shown[0]} in {self.share:.0%} of them."
            f"{others} If that is boilerplate, it clutters the top terms, and can give a "
            f"document's source away. To leave it out, {fix}."
        )


def find_boilerplate(texts: Iterable[str], *, are_pages: bool) -> Boilerplate | None:
    """A page's menus are lines of a word or two. In a text, only a long one counts."""
    distinct, shortest = set(filter(None, texts)), 1 if are_pages else _SHORTEST_SENTENCE
    counts = Counter(line for text in distinct for line in _lines(text))
    enough = max(_FEWEST_DOCUMENTS, _LEAST_SHARE * len(distinct))
    sizes = {line: len(re.findall(r"[^\W\d_]+", line)) for line, n in counts.items() if n >= enough}
    shared = [line for line, size in sizes.items() if size >= shortest]
    shared.sort(key=lambda line: (-counts[line] * min(sizes[line], 10), -len(line), line))
    lines: list[str] = []
    for line in shared[:100]:  # a sentence and the lines that it is wrapped into count once
        lines += [line] * (not any(line in other or other in line for other in lines))
    if sum(map(sizes.__getitem__, lines)) < _LEAST_TOTAL:
        return None
    return Boilerplate(lines, counts[lines[0]] / len(distinct))


def _lines(text: str) -> set[str]:
    if len(text) > 2 * _AT_EACH_END:
        text = f"{text[:_AT_EACH_END]}\n\n{text[-_AT_EACH_END:]}"
    return {" ".join(each.split()) for each in (*text.split("\n"), *_SENTENCE_END.split(text))}
