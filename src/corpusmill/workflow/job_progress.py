"""How a long job says how far it is: in its output, and in a file that the run's bar shows."""

import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from corpusmill import paths
from corpusmill.io.files import write_text
from corpusmill.terminal import printable

T = TypeVar("T")
_SECONDS_BETWEEN_NOTES = 5


def track_job(steps: Sequence[T], title: str) -> Iterator[T]:
    start = told = time.monotonic()
    try:
        for done, step in enumerate(steps, start=1):
            yield step
            if (now := time.monotonic()) >= told + _SECONDS_BETWEEN_NOTES:
                left = timedelta(seconds=round((now - start) * (len(steps) / done - 1)))
                note, told = printable(f"{title}: {done / len(steps):.0%}, done in {left}"), now
                print(note, flush=True)
                write_text(paths.PROGRESS, note)
    finally:
        paths.PROGRESS.unlink(missing_ok=True)
