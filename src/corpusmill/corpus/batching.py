"""Takes documents through the stages of reading in small batches.

For small pages that is faster than taking each through all the stages, since a stage's code stays
in the processor's caches while it repeats.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import Fetched, fetch
from corpusmill.io.items import Unreadable

T = TypeVar("T")
U = TypeVar("U")

# A batch's trees are all in memory at once, so it ends at whichever of these comes first.
_DOCUMENTS, _BYTES = 32, 200_000


@dataclass(frozen=True)
class DocumentBatch(Generic[T]):
    ids: list[str]
    # What the stages so far have made of each document, or the fault that stopped it.
    outcomes: list[T | Unreadable]

    def then(self, stage: Callable[[T], U]) -> "DocumentBatch[U]":
        return DocumentBatch(self.ids, [_attempt(stage, outcome) for outcome in self.outcomes])


def fetch_batches(entries: Iterable[Entry], root: Path) -> Iterator[DocumentBatch[Fetched]]:
    batch, size = DocumentBatch[Fetched]([], []), 0
    for entry in entries:
        outcome = _attempt(partial(fetch, root=root), entry)
        batch.ids.append(entry.id)
        batch.outcomes.append(outcome)
        size += 0 if isinstance(outcome, Unreadable) else sum(map(len, outcome.contents))
        if len(batch.ids) == _DOCUMENTS or size >= _BYTES:
            yield batch
            batch, size = DocumentBatch([], []), 0
    yield batch


def _attempt(stage: Callable[[T], U], given: T | Unreadable) -> U | Unreadable:
    try:
        return given if isinstance(given, Unreadable) else stage(given)
    except Unreadable as fault:
        return fault.with_traceback(None)  # whose frames would keep the document alive
