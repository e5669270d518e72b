"""Short pieces of documents, for a person to read."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence

from corpusmill.features.tokens import plain

# The texts of documents, by id.
Texts = Callable[[Sequence[str]], dict[str, str]]
_OPENING, _AROUND, _MOST_SEARCHED = 200, 45, 200_000


def opening(text: str) -> str:
    words = " ".join(text[: 20 * _OPENING].split())
    return words if len(words) <= _OPENING else f"{words[:_OPENING]}…"


def in_context(term: str, text: str) -> str:
    """A term with the words around it. A stem finds the word that it starts."""
    words = [re.sub(r"/number(\d+)/", r"\\d{\1}", re.escape(word)) for word in term.split()]
    text = " ".join(plain(text).split())
    for start, gap, end in ((r"\b", r"\W+", r"\b"), (r"\b", r"\w*\W+", ""), ("", r"\W*", "")):
        if found := re.search(start + gap.join(words) + end, text, re.IGNORECASE):
            first, last = max(found.start() - _AROUND, 0), found.end() + _AROUND
            # Whole words at both ends, where the script has spaces.
            first = (text.find(" ", first, found.start()) + 1 or first) if first else 0
            last = (
                max(text.rfind(" ", found.end(), last), found.end())
                if last < len(text) and " " in text[found.end() : last]
                else last
            )
            return "…" * (first > 0) + text[first:last] + "…" * (last < len(text))
    return ""


def about(terms: Sequence[str], text: str) -> str:
    """The stretch of a text that has the most of these terms, or else its opening."""
    words = " ".join(text[:_MOST_SEARCHED].split())
    pattern = "|".join(map(re.escape, terms)) or "(?!)"
    found = [(each.start(), each[0].lower()) for each in re.finditer(pattern, words, re.IGNORECASE)]
    starts = [start for start, _ in found]

    def variety(first: int) -> int:
        return len(
            {term for _, term in found[first : bisect(starts, starts[first] + _OPENING - _AROUND)]}
        )

    if not found or (start := starts[max(range(len(found)), key=variety)]) < _AROUND:
        return opening(words)
    return f"…{opening(words[words.find(' ', start - _AROUND, start) + 1 or start :])}"
