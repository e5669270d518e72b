"""A run's progress bar."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.workflow.runner import Listener


@dataclass(frozen=True)
class _OfJob:
    """The latest note of `telling_progress`, read anew whenever the bar is drawn."""

    study: Path

    def __rich__(self) -> Any:
        from rich.text import Text

        with suppress(OSError):
            note = (self.study / paths.PROGRESS).read_text(encoding="utf-8")
            return Text(note, no_wrap=True, overflow="ellipsis")
        return Text()


@contextmanager
def progress_bar(study: Path, *, is_wanted: bool) -> Iterator[Listener]:
    """It shows in a terminal only, and its library is loaded once the run is under way."""
    bars: list[Any] = []

    def show(heard: dict[str, Any]) -> None:
        if not bars:
            bars.append(stack.enter_context(_bar(study)))
            bars[0].add_task("", total=None)
        step = heard.get("rule", "checking the config, documents and labels").replace("_", " ")
        counts = {"completed": heard.get("done", 0), "total": heard.get("total")}
        bars[0].update(bars[0].task_ids[0], description=step, **counts)

    with ExitStack() as stack:
        yield show if is_wanted and sys.stderr.isatty() else lambda _: None


def _bar(study: Path) -> Any:
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        RenderableColumn,
        TimeElapsedColumn,
    )

    columns = (BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    return Progress(
        *columns, RenderableColumn(_OfJob(study)), console=Console(stderr=True), transient=True
    )
