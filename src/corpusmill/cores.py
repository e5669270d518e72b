"""Spreads the work of one command, or of one job, over several cores."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from corpusmill.process import collect_rarely
from corpusmill.progress import Teller

T = TypeVar("T")
U = TypeVar("U")
_CAN_FORK = sys.platform == "linux"
# In a forked worker: the function and all of its work, which it has without their being sent.
_inherited: list[Any] = []


def count_cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def on_cores(
    function: Callable[[T], U], work: Sequence[T], processes: int, threads: int, *, may_fork: bool
) -> Iterator[U]:
    """The results in order, each worker's libraries having so many threads.

    A copy of this process starts at once, and a new one in a second or two. Copying is safe on
    Linux, while no other thread runs, and for work that `may_fork`: none with threads of its own.
    """
    is_alone = sum(not isinstance(each, Teller) for each in threading.enumerate()) == 1
    if may_fork and _CAN_FORK and is_alone:
        yield from in_copies(function, work, processes)
        return
    import joblib

    with joblib.parallel_config(
        "loky", inner_max_num_threads=threads, initializer=_start_worker, initargs=(os.getpid(),)
    ):
        parallel = joblib.Parallel(processes, return_as="generator", max_nbytes=None)
        yield from parallel(map(joblib.delayed(function), work))


def in_copies(function: Callable[[T], U], work: Sequence[T], processes: int) -> Iterator[U]:
    """The results in order, from copies of this process, or else from itself."""
    if (processes := min(processes, len(work))) < 2 or not _CAN_FORK:
        yield from map(function, work)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    start = (os.getpid(), function, work)
    pool = ProcessPoolExecutor(processes, get_context("fork"), _start_copy, start)
    try:
        yield from pool.map(_do, range(len(work)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_copy(parent: int, *inherited: Any) -> None:
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if os.environ.get("OMP_NUM_THREADS") != "1":
        threadpool_limits(1)
    _inherited[:] = inherited
    _start_worker(parent)


def _do(place: int) -> Any:
    function, work = _inherited
    return function(work[place])


def _start_worker(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever to hand in its result."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    collect_rarely()
    threading.Thread(target=watch, daemon=True).start()
