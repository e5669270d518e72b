"""What the reader of an archive gives for each thing in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Member:
    name: str
    size: int = 0
    open: Callable[[], IO[bytes] | None] = lambda: None
    # Why it is no document, or why it cannot be read.
    skipped: str | None = None
    fault: str | None = None
    content_type: str | None = None
    # The name of an earlier member whose content it has.
    same_as: str | None = None
