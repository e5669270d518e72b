"""Keeps a run from overwriting what someone has typed into a result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corpusmill import paths
from corpusmill.corpus.items import digest
from corpusmill.corpus.sheets import read_sheet
from corpusmill.errors import UserError
from corpusmill.files import read_json, write_json
from corpusmill.study.plan import file_names

_Offered = dict[Path, str]


def check_nothing_unsaved(sheets: Sequence[Path]) -> None:
    for sheet in sheets:
        if sheet.resolve().is_relative_to(paths.TARGETS.resolve()):
            raise _move_it(sheet)
    for offered in sorted(paths.TARGETS.glob(f"*/{paths.label_next('any').name}")):
        if _is_filled_in(offered) and offered.read_bytes() not in map(Path.read_bytes, sheets):
            raise _move_it(offered)
    for edited in _edited():
        if edited.read_bytes() not in map(Path.read_bytes, sheets):
            raise UserError(
                f"{edited} has been edited, but a run overwrites what is under results/.\n"
                "Move it elsewhere, or delete it. To correct a label, change it in your own sheet."
            )


def note_offered(target: str) -> None:
    """Note the sheets that invite typing as they were written, so that an edit can be told."""
    sheets = (paths.review(target), paths.label_next(target))
    write_json(
        paths.offered(target), {path: digest(path.read_bytes()) for path in sheets}, _Offered
    )


def _edited() -> Iterator[Path]:
    for note in sorted(Path().glob(str(paths.offered("*")))):
        with suppress(OSError, ValueError):  # a damaged note tells nothing
            for path, written in read_json(note, _Offered).items():
                if path.exists() and digest(path.read_bytes()) not in (written, digest(b"")):
                    yield path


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
