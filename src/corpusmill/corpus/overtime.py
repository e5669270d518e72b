"""Fails a document on which a feature takes too long, as a pattern that backtracks can."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpusmill.corpus.items import Unreadable

SECONDS_PER_FEATURE = 5.0
_SECONDS_BETWEEN_LOOKS = 0.1


@contextmanager
def stopwatch() -> Iterator[Callable[[str | None], None]]:
    """Gives a function that starts the clock for a feature, or stops it for None."""
    running: tuple[str | None, float] = (None, 0)

    def start(feature: str | None) -> None:
        nonlocal running
        running = (feature, time.monotonic())

    def look(*_: object) -> None:
        feature, since = running
        if feature is not None and time.monotonic() - since > SECONDS_PER_FEATURE:
            fault = f"the feature {feature} took more than {SECONDS_PER_FEATURE:g} seconds"
            raise Unreadable("failed", fault)

    # Setting an alarm for each feature would cost more than most features do.
    previous = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS)
    try:
        yield start
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
