"""Fails a document on which a feature takes too long, as a pattern that backtracks can."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpusmill.corpus.items import Unreadable

SECONDS_PER_FEATURE = 5.0


@contextmanager
def stopwatch() -> Iterator[Callable[[str | None], None]]:
    """Gives a function that starts the clock for a feature, or stops it for None."""
    running: tuple[str | None, float] = (None, 0)

    def start(feature: str | None) -> None:
        nonlocal running
        running = (feature, time.monotonic())

    def look(*_: object) -> None:
        feature, since = running
        left = SECONDS_PER_FEATURE - (0 if feature is None else time.monotonic() - since)
        if left <= 0:
            fault = f"the feature {feature} took more than {SECONDS_PER_FEATURE:g} seconds"
            raise Unreadable("failed", fault)
        signal.setitimer(signal.ITIMER_REAL, left, SECONDS_PER_FEATURE)

    # Setting an alarm for each feature would cost more than most features do. So there is one,
    # and when it rings early it is set for the time that the running feature has left.
    previous = signal.signal(signal.SIGALRM, look)
    look()
    try:
        yield start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
