"""Fails a document on which a feature takes too long, as a pattern that backtracks can.

The time is the processor's, so a busy machine or a suspended run fails no document.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpusmill.io.items import Unreadable

SECONDS_PER_FEATURE = 5.0
# Starts the clock for a feature, or stops it for None.
Stopwatch = Callable[[str | None], None]


class TimedOut(Unreadable):
    pass


@contextmanager
def stopwatch() -> Iterator[Stopwatch]:
    """Time each feature on each document. That needs signals, which only the main thread gets."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda _: None
        return
    running: tuple[str | None, float] = (None, 0)

    def start(feature: str | None) -> None:
        nonlocal running
        running = (feature, time.thread_time())

    def look(*_: object) -> None:
        feature, since = running
        left = SECONDS_PER_FEATURE - (0 if feature is None else time.thread_time() - since)
        if left <= 0:
            fault = f"the feature {feature} took more than {SECONDS_PER_FEATURE:g} seconds"
            raise TimedOut("failed", fault)
        signal.setitimer(signal.ITIMER_PROF, left, SECONDS_PER_FEATURE)

    # Setting an alarm for each feature would cost more than most features do. So there is one,
    # and when it rings early it is set for the time that the running feature has left.
    previous = signal.signal(signal.SIGPROF, look)
    look()
    try:
        yield start
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
