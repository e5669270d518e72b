"""Spreads the work of one command, or of one job, over several cores."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from corpusmill.errors import RunError
from corpusmill.process import collect_rarely
from corpusmill.progress import Teller

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
U = TypeVar("U")
_CAN_FORK = sys.platform == "linux"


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
    """The results in order, from copies of this process, or else from itself.

    The standard pools either wait for their workers after Ctrl-C, or for ever for a killed one.
    """
    if (processes := min(processes, len(work))) < 2 or not _CAN_FORK:
        yield from map(function, work)
        return
    from multiprocessing import get_context

    context, pipes = get_context("fork"), []
    with ExitStack() as stack:
        for _ in range(processes):
            ours, theirs = context.Pipe()
            given = (os.getpid(), function, work, theirs)
            (copy := context.Process(target=_serve, args=given, daemon=True)).start()
            stack.callback(copy.join)
            stack.callback(copy.kill)
            theirs.close()
            pipes.append(stack.enter_context(ours))
        yield from _deal(pipes, len(work))


def _deal(pipes: Sequence["Connection"], count: int) -> Iterator[Any]:
    """Hand each place in the work to the first copy that is free."""
    from multiprocessing.connection import wait

    waiting, found = iter(range(count)), dict[int, tuple[Any, BaseException | None]]()
    busy: dict[Any, int] = dict(zip(pipes, waiting, strict=False))
    for pipe, place in busy.items():
        pipe.send(place)
    for place in range(count):
        while place not in found:
            ready = wait(busy)
            pipe = next(each for each in pipes if each in ready)
            try:
                found[busy.pop(pipe)] = pipe.recv()
                for following in islice(waiting, 1):
                    pipe.send(following)
                    busy[pipe] = following
            except (EOFError, OSError):
                raise RunError(
                    "A worker was killed, perhaps for want of memory.\nTry fewer --cores."
                ) from None
        result, fault = found.pop(place)
        if fault:
            raise fault
        yield result


def _serve(parent: int, function: Callable[[T], U], work: Sequence[T], pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _start_worker(parent)
    if os.environ.get("OMP_NUM_THREADS") != "1":
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    with suppress(EOFError, ConnectionError):
        while True:
            place = pipe.recv()
            try:
                pipe.send((function(work[place]), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                pipe.send((None, error))


def _start_worker(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever to hand in its result."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    collect_rarely()
    threading.Thread(target=watch, daemon=True).start()
