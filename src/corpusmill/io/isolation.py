"""Runs a reader in a process of its own, with capped memory and processor time.

The libraries for PDFs, office files and workbooks are compiled code. A small file can make one take
gigabytes, spin or abort, which must harm nothing else.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from corpusmill.io.items import Unreadable

MOST_MEMORY = 1_500_000_000
MOST_SECONDS = 30
Reader = Callable[..., Iterator[Any]]


class ExhaustedError(Exception):
    """The reader ran out of memory or time, or crashed, after yielding `found`."""

    def __init__(self, found: list[Any]) -> None:
        self.found = found


class Isolated:
    """The process is started when it is first needed, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def read(self, reader: Reader, *arguments: object, seconds: float = 0) -> list[Any]:
        """All that it yields. Any error but `Unreadable` comes back as a ValueError."""
        with self._lock:
            found: list[Any] = []
            try:
                fault = self._ask((reader, arguments, seconds), found)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.close()
                raise ExhaustedError(found) from None
            except BaseException:  # an interruption, whose late answer the next file must not get
                self.close()
                raise
        if fault:
            raise fault
        return found

    def _ask(self, request: object, found: list[Any]) -> BaseException | None:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Each thread's stack and heap would count against the cap.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"},
        )
        assert self._process.stdin and self._process.stdout
        _send(request, self._process.stdin)
        while True:
            is_done, value = pickle.load(self._process.stdout)
            if is_done:
                return value
            found.append(value)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # which closes its pipes, and waits for it
                pass


def read_document(reader: Reader, content: bytes) -> Any:
    """The one thing that a document's reader yields."""
    try:
        [found] = _for_documents(os.getpid()).read(reader, content, seconds=MOST_SECONDS)
    except ExhaustedError:
        raise Unreadable(
            "failed",
            f"it is damaged, or takes over the limit of {MOST_SECONDS} seconds or "
            f"{MOST_MEMORY / 10**9:g} GB to read",
        ) from None
    return found


@cache
def _for_documents(owner: int) -> Isolated:
    """One for each process, since a forked job cannot share its parent's."""
    isolated = Isolated()
    atexit.register(lambda: isolated.close() if os.getpid() == owner else None)
    return isolated


def _send(value: object, file: Any) -> None:
    pickle.dump(value, file)
    file.flush()


def serve() -> None:
    """Answer until the pipe closes, which it does when the process that asks ends."""
    for limit, most in ((resource.RLIMIT_AS, MOST_MEMORY), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # the cap is lower already, or the system has none
            resource.setrlimit(limit, (most, most))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer
    while True:
        reader, arguments, seconds = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, seconds)  # whose signal ends the process
        fault: BaseException | None = None
        try:
            for each in reader(*arguments):
                _send((False, each), answers)
        except MemoryError:
            raise
        except Unreadable as unreadable:
            fault = unreadable
        except Exception as error:
            fault = ValueError(str(error))
        _send((True, fault), answers)
