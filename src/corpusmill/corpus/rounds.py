"""The sheets of a study's rounds of labelling: where they lie, and the columns that mark them."""

import re
from pathlib import Path

from corpusmill.io.sheet_files import is_table
from corpusmill.io.sheets import Sheet, fold

SAMPLING, PROBABILITY = "sampling", "probability"
# A round of review has the label that was given and the model's, after the target's name.
GIVEN, PREDICTED = "_given", "_predicted"
# What a coder has noted on the coding page.
NOTE = "coder_note"
# After a target's name: the classes that the coding page offered.
OFFERED = "_offered"
# The rows of label_next.csv.
MOST_TO_LABEL = 100


def list_rounds(folder: Path) -> list[Path]:
    """By number, each sheet as drawn before those that coders saved. Lock files are left out."""
    files = (path for path in folder.glob("[!.~]*") if is_table(path))
    return sorted(files, key=lambda path: (round_number(path), not path.stem.isdigit(), path.name))


def next_round(folder: Path) -> Path:
    number = max(map(round_number, folder.glob("*")), default=0) + 1
    return folder / f"{number:02}.csv"


def is_review(sheet: Sheet, targets: list[str]) -> bool:
    return any(sheet.has(f"{name}{GIVEN}") for name in targets)


def looks_like_label_next(sheet: Sheet, target: str) -> bool:
    """Without `sampling`, as 0.1.0 wrote it: id first, then the target, and then an excerpt."""
    titles = [fold(title) for title in sheet.header]
    if "excerpt" not in titles or sheet.has(SAMPLING):
        return False
    return titles[0] == "id" and titles.index(fold(target)) < titles.index("excerpt")


def round_number(path: Path) -> int:
    return int(found[0]) if (found := re.match(r"\d{1,6}", path.name)) else 0
