"""Cuts a text into the runs of tokens that an encoder reads."""

from collections.abc import Sequence
from typing import Any, TypeVar

from corpusmill.encoders.settings import EncoderSettings

T = TypeVar("T")

# More than nearly any text needs.
_CHARACTERS_A_TOKEN = 8


class Chunker:
    def __init__(self, tokenizer: Any, settings: EncoderSettings) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer, self._settings = tokenizer, settings
        probe = tokenizer.encode("a")
        start, end = (probe.special_tokens_mask[::step].index(0) for step in (1, -1))
        self._opening = probe.ids[:start] + self._ids(settings.prefix.strip())
        self._closing = probe.ids[len(probe.ids) - end :]

    def chunks(self, text: str, length: int) -> list[list[int]]:
        """Each of up to `length` tokens, with the prefix and those that open and close a text.

        All of them, or as many as `max_tokens` allows, spread evenly from start to end.
        """
        budget = self._settings.max_tokens
        room = max(length - len(self._opening) - len(self._closing), 1)
        most, width = budget and budget // length, room * _CHARACTERS_A_TOKEN
        if most and len(text) > most * width:  # too long to be worth cutting into tokens
            runs = [self._ids(each)[:room] for each in _excerpts(text, most, width)]
        else:
            ids = self._ids(text)
            runs = [ids[start : start + room] for start in range(0, max(len(ids), 1), room)]
        return [self._opening + run + self._closing for run in _spread(runs, most or len(runs))]

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids


def abridged(text: str, settings: EncoderSettings) -> str:
    """No more of a long text than it takes to fill `max_tokens`."""
    budget, width = settings.max_tokens, settings.length * _CHARACTERS_A_TOKEN
    most = budget and budget // settings.length
    return " ".join(_excerpts(text, most, width)) if most and len(text) > most * width else text


def _excerpts(text: str, most: int, width: int) -> list[str]:
    starts = _spread(range(0, len(text) - width + 1, width), most)
    return [text[start : start + width] for start in starts]


def _spread(items: Sequence[T], most: int) -> list[T]:
    """The first item of each of so many equal parts."""
    count = min(most, len(items))
    return [items[part * len(items) // count] for part in range(count)]
