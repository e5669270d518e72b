"""Keeps a run from overwriting labels that someone has typed into a result."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from corpusmill import paths
from corpusmill.corpus.sheets import read_sheet
from corpusmill.errors import UserError
from corpusmill.study.plan import file_names


def check_no_labels_in_results(sheets: Sequence[Path]) -> None:
    for sheet in sheets:
        if sheet.resolve().is_relative_to(paths.TARGETS.resolve()):
            raise _move_it(sheet)
    for offered in sorted(paths.TARGETS.glob(f"*/{paths.label_next('any').name}")):
        if _is_filled_in(offered) and offered.read_bytes() not in map(Path.read_bytes, sheets):
            raise _move_it(offered)


def _is_filled_in(path: Path) -> bool:
    with suppress(UserError):  # it may have no rows
        sheet = read_sheet(path, ["id"])
        keys = file_names(sheet.header)
        return any(
            any(sheet.column(name)) for name in sheet.header if keys[name] == path.parent.name
        )
    return False


def _move_it(path: Path) -> UserError:
    return UserError(
        f"{path} holds labels of yours, but a run overwrites what is under results/.\n"
        "Move it beside your other labels, and add it to the list in labels.path."
    )
