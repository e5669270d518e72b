"""Reads a workbook's cells, within limits that a small file can pass many times over."""

import io
import pickle
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpusmill.errors import UserError
from corpusmill.io import workbook_process

LARGEST_UNPACKED = 250_000_000
MOST_CELLS = 10_000_000
_MOST_MEMORY = 1_500_000_000
_PICTURES = ("xl/media/", "Pictures/")


def read_worksheets(path: Path) -> list[list[list[Any]]]:
    """Each worksheet's rows, from A1 on. A blank row has no cells. Damage raises ValueError."""
    _check_unpacked(path)
    limits = map(str, (MOST_CELLS, LARGEST_UNPACKED, _MOST_MEMORY))
    done = subprocess.run(
        [sys.executable, "-P", workbook_process.__file__, path, *limits], capture_output=True
    )
    stream, sent = io.BytesIO(done.stdout), []
    with suppress(EOFError, pickle.UnpicklingError):  # at its end, or where the process was cut off
        while True:
            sent.append(pickle.load(stream))
    if done.returncode == 0:
        return sent[1::2]
    if done.returncode == workbook_process.TOO_LARGE or done.returncode < 0:
        place = f'{path}, worksheet "{sent[::2][-1]}"' if sent else path
        raise UserError(
            f"{place}: the workbook is over the limit of {MOST_CELLS:,} cells from A1 to the last "
            f"one in use, or {LARGEST_UNPACKED // 10**6} MB of text.\nDelete any stray cell far "
            "from the table (Ctrl+End finds it), or save the table as CSV."
        )
    is_told = done.returncode == workbook_process.DAMAGED
    raise ValueError(done.stderr.decode(errors="replace").strip() if is_told else "it is damaged")


def _check_unpacked(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
        with zipfile.ZipFile(file) as archive:
            parts = [each for each in archive.infolist() if not each.filename.startswith(_PICTURES)]
            if (size := sum(each.file_size for each in parts)) > LARGEST_UNPACKED:
                raise UserError(
                    f"{path} unpacks to {size // 10**6:,} MB, over the limit of "
                    f"{LARGEST_UNPACKED // 10**6} MB for a workbook.\nSave the table as CSV."
                )
            for part in parts:  # reading one checks its checksum, and so its stated size
                with archive.open(part) as stream:
                    while stream.read(1 << 20):
                        pass
