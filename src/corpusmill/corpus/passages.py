"""Cuts a text into passages of about equal length, at the ends of sentences."""

import re
from itertools import pairwise

import numpy as np

# In scripts without spaces, a word is taken to be two ideographs or kana, or four letters.
_IDEOGRAPHS, _UNSPACED = "\u3040-\u30ff\u3400-\u9fff", "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]{{1,2}}|[{_UNSPACED}]{{1,4}}|\w[^\s{_IDEOGRAPHS}{_UNSPACED}]*")
_END = re.compile(r"""(?:[.!?…؟।]++["'”’»)\]]*+\s|[。！？]++[」』”）]*+|\n[ \t]*\n)\s*+""")
_ABBREVIATION = re.compile(r"(?<!\w)(?:[^\W\d]|(?i:mr|mrs|ms|dr|prof|st|vs|jr|sr|no|cf))\.$")
_SPACED_STOP = re.compile(r"\s[.!?]")


def cut_passages(text: str, size: int) -> list[tuple[int, int]]:
    """The start and end of each, in characters. Together they are the whole text.

    Where no sentence ends within half a passage of the place, the cut is between two words.
    """
    words = np.fromiter((word.start() for word in _WORD.finditer(text)), int)
    if (count := round(len(words) / size)) < 2:
        return [(0, len(text))]
    wanted = np.arange(1, count) * len(words) // count
    ends = np.array([0, *(end.end() for end in _END.finditer(text) if _is_end(end)), len(text)])
    in_words = words.searchsorted(ends)
    after = in_words.searchsorted(wanted).clip(1, len(ends) - 1)
    nearest = after - (wanted - in_words[after - 1] < in_words[after] - wanted)
    is_near = 2 * count * np.abs(in_words[nearest] - wanted) < len(words) - count
    cuts = np.unique([0, *np.where(is_near, ends[nearest], words[wanted]), len(text)])
    return list(pairwise(cuts.tolist()))


def _is_end(end: re.Match[str]) -> bool:
    """Not after an initial or an abbreviation, nor before a word in lower case."""
    text, start = end.string, end.start()
    if end[0].count("\n") > 1 or _SPACED_STOP.match(text, start - 1):  # as in lower-cased corpora
        return True
    runs_on = (
        text[end.end() : end.end() + 1].islower()
        and not text[max(0, start - 300) : start].islower()
    )
    return not (runs_on or _ABBREVIATION.search(text, max(0, start - 5), start + 1))
