"""How far long work is. Loops and stages note it here, and `describe` may be asked at any time."""

import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")
# Fewer steps than these are too unequal to tell the time that is left.
_FEWEST_FOR_ESTIMATE = 20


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
            text += f" ({clock((time.monotonic() - self.start) * (total / done - 1))} left)"
        return text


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


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
