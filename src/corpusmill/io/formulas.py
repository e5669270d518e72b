"""Keeps text from running as a formula when a spreadsheet opens a CSV."""

import re

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# Text that already starts with quotes before a formula gets one more, so that it reads back.
FORMULA = re.compile(r"'*(\s*[-+=@]|[\t\r])")
# Finds, in a file's bytes, at least every cell that `restore` would change.
DISARMED = re.compile(rb"'(?<![^\r\n\",;\t| ]')['\s\x1c-\x1f\x80-\xff]*[-+=@\t\r]")


def disarm(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def restore(cell: str) -> str:
    """Undo `disarm`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
