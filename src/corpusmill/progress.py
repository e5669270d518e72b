"""How far long work is. Loops and stages note it here, and `describe` may be asked at any time."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")
# Fewer steps than these are too unequal to tell the time that is left.
_FEWEST_FOR_ESTIMATE = 20
_SECONDS_BETWEEN_NOTES = 4
_STANDARD_ERROR = 2


@dataclass(eq=False)
class _Stage:
    name: str
    total: int | None
    done: int = 0
    start: float = field(default_factory=time.monotonic)

    def describe(self) -> str:
        done, total = self.done, self.total
        if total is None:
            return f"{self.name} {done + 1:,}" if done else self.name
        text = f"{self.name} {min(done + 1, total):,} of {total:,}"
        if done and total >= _FEWEST_FOR_ESTIMATE:
            text += f" ({_clock((time.monotonic() - self.start) * (total / done - 1))} left)"
        return text


class Teller(threading.Thread):
    """It holds no lock that another thread needs, so the process may be forked while it runs."""


# From the outermost to the innermost.
_under_way: list[_Stage] = []


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[_Stage]:
    _under_way.append(own := _Stage(name, total))
    try:
        yield own
    finally:
        _under_way.remove(own)


def track(steps: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """The same steps, counted as in "fold 2 of 5"."""
    with stage(unit, len(steps) if isinstance(steps, Sized) else total) as own:
        for step in steps:
            yield step
            own.done += 1


def describe() -> str:
    return ", ".join(each.describe() for each in _under_way.copy() if each.total != 1)


@contextmanager
def telling(title: str, tell: Callable[[str], None], end: Callable[[], None]) -> Iterator[None]:
    """Every few seconds, `tell` how far the work is. If it ever did, `end` follows."""
    start, is_over = time.monotonic(), threading.Event()

    def keep_telling() -> None:
        has_told = False
        with suppress(OSError):  # the work itself will report a full disk
            while not is_over.wait(_SECONDS_BETWEEN_NOTES):
                heading, has_told = f"{title}, after {_clock(time.monotonic() - start)}", True
                note = ": ".join(filter(None, [heading, describe()]))
                tell("".join(filter(str.isprintable, note)))
            if has_told:
                end()

    (teller := Teller(target=keep_telling, daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        teller.join()


@contextmanager
def on_terminal(title: str) -> Iterator[None]:
    """For a command: one line that is written over, and at last wiped, if anyone is watching."""

    def show(note: str = "") -> None:
        say(f"\r\x1b[K{note[: shutil.get_terminal_size().columns - 1]}")

    with telling(title, show, show) if os.isatty(_STANDARD_ERROR) else nullcontext():
        yield


def say(text: str) -> None:
    """`print` takes a lock, which a process that is forked meanwhile would never get."""
    os.write(_STANDARD_ERROR, text.encode())


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
