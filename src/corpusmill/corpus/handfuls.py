"""Takes documents through the stages of reading a handful at a time.

For small pages that is faster than taking each through all the stages, since a stage's code stays
in the processor's caches while it repeats.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from corpusmill.corpus.items import Unreadable
from corpusmill.corpus.loading import Fetched, fetch
from corpusmill.corpus.shards import Entry

T = TypeVar("T")
U = TypeVar("U")

# A handful's trees are all in memory at once, so it ends at whichever of these comes first.
_DOCUMENTS, _BYTES = 32, 200_000


@dataclass(frozen=True)
class Handful(Generic[T]):
    ids: list[str]
    # What the stages so far have made of each document, or the fault that stopped it.
    outcomes: list[T | Unreadable]

    def then(self, stage: Callable[[T], U]) -> "Handful[U]":
        return Handful(self.ids, [_attempt(stage, outcome) for outcome in self.outcomes])


def fetch_handfuls(entries: Iterable[Entry], root: Path) -> Iterator[Handful[Fetched]]:
    handful, size = Handful[Fetched]([], []), 0
    for entry in entries:
        outcome = _attempt(partial(fetch, root=root), entry)
        handful.ids.append(entry.id)
        handful.outcomes.append(outcome)
        size += 0 if isinstance(outcome, Unreadable) else sum(map(len, outcome.contents))
        if len(handful.ids) == _DOCUMENTS or size >= _BYTES:
            yield handful
            handful, size = Handful([], []), 0
    yield handful


def _attempt(stage: Callable[[T], U], given: T | Unreadable) -> U | Unreadable:
    try:
        return given if isinstance(given, Unreadable) else stage(given)
    except Unreadable as fault:
        return fault.with_traceback(None)  # whose frames would keep the document alive
