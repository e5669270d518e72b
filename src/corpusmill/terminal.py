"""What the command and the workflow both print."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpusmill import paths
from corpusmill.errors import UserError

if TYPE_CHECKING:
    from pandas import DataFrame

RUN_FIRST = "Run the study first. Predictions need targets."
RESUMABLE = "Stopped. The same command will pick up from here."


def read_cores(given: str | None) -> int | None:
    """The value of --cores; None for all."""
    if given and not re.fullmatch(r"all|[1-9]\d*", given):
        raise UserError(f'--cores is "{given}".\nGive a number from 1 up, or all.')
    return int(given) if given and given != "all" else None


def check_cores(given: int | None) -> int | None:
    return read_cores(None if given is None else str(given))


def printable(text: str) -> str:
    """Text from documents or sheets, without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "�", text)


def summary(study: Path) -> str:
    if not (study / paths.RECEIPT).exists():
        return "The run did not go as far as the report."
    lines = (study / paths.published(paths.SUMMARY)).read_text(encoding="utf-8")
    return printable(f"{lines}Report: {(study / paths.published(paths.REPORT)).absolute()}")


def notices(study: Path) -> str:
    """Lines on the files that were moved aside. Each is given once."""
    if not (file := study / paths.NOTICES).exists():
        return ""
    lines = file.read_text(encoding="utf-8")
    file.unlink()
    return printable(lines)


def aligned(rows: Sequence[Sequence[str]], texts: int = 1) -> list[str]:
    """A table's lines. The first so many columns are texts, and the rest are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  "
        + "  ".join(
            cell.ljust(width) if place < texts else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


@dataclass(frozen=True, repr=False)
class Answer:
    """What `find`, `explain` or `compare` gives. Printed, it is what the command prints."""

    lines: list[str]
    columns: dict[str, list[Any]]

    @property
    def table(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns)

    def __repr__(self) -> str:
        return printable("\n".join(self.lines))
