"""Ends the local jobs when the run's main process ends, however it does.

The main process holds a lock, and scripts/launch.py ends its job as soon as it can have that lock.
"""

import fcntl
import os
import signal
from contextlib import suppress

from corpusmill import paths
from corpusmill.workflow import events
from corpusmill.workflow.locks import open_lock

_ADDRESS = "CORPUSMILL_LIFELINE"
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_held: list[int] = []


def hold() -> None:
    with suppress(OSError):  # some cluster file systems have no locks
        _held.append(open_lock(paths.LIFELINE))
        fcntl.flock(_held[-1], fcntl.LOCK_EX)
        os.environ[_ADDRESS] = str(paths.LIFELINE.absolute())


def withdraw() -> None:
    """Tie no job to the lock, as on a cluster, where Snakemake cancels the jobs."""
    os.environ.pop(_ADDRESS, None)


def cut_on_signals() -> None:
    """Asked to stop, Snakemake would wait for its jobs, and leave those on a cluster running."""

    def stop(*_: object) -> None:
        for number in _SIGNALS:  # a second one would break off the cancelling of a cluster's jobs
            signal.signal(number, signal.SIG_IGN)
        events.send(stopped=True)
        while _held:
            os.close(_held.pop())
        raise KeyboardInterrupt

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            with suppress(ValueError):  # only the main thread gets signals
                signal.signal(number, stop)
