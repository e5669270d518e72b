"""The program that opens a workbook: `python workbook_process.py FILE CELLS CHARACTERS MEMORY`.

The library can ask for gigabytes to open a small file, and aborts if it does not get them. So it
has a process of its own, with capped memory. To start at once, this imports nothing of corpusmill.
"""

import pickle
import resource
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

# Exit statuses.
DAMAGED, TOO_LARGE = 3, 4


def main(path: str, most_cells: int, most_characters: int) -> int:
    """Send each worksheet's name before it is opened, and then its rows."""
    book, knows_merges = CalamineWorkbook.from_path(path), not path.lower().endswith(".ods")
    for name in book.sheet_names:
        _send(name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
        last_row, last_column = sheet.end or (0, 0)
        most_cells -= (last_row + 1) * (last_column + 1)
        if most_cells < 0:
            return TOO_LARGE
        rows = sheet.to_python(skip_empty_area=False)
        # A cell that is merged down over several rows speaks for each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if knows_merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        rows = [[] if row.count("") == len(row) else row for row in rows]
        most_characters -= sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
        if most_characters < 0:
            return TOO_LARGE
        _send(rows)
    return 0


def _send(value: Any) -> None:
    sys.stdout.buffer.write(pickle.dumps(value))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    cells, characters, memory = map(int, sys.argv[2:])
    for limit, most in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # the cap is lower already, or the system has none
            resource.setrlimit(limit, (most, most))
    try:
        sys.exit(main(sys.argv[1], cells, characters))
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:
        print(error, file=sys.stderr)
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else DAMAGED)
