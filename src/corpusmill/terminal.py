"""What the command and the workflow both print."""

import re
from pathlib import Path

from corpusmill import paths
from corpusmill.errors import UserError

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
