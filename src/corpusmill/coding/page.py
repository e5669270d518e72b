"""Puts a coder's share of a round into one self-contained page."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import jinja2

from corpusmill.coding.questions import Question
from corpusmill.corpus.rounds import GIVEN, NOTE, OFFERED, PREDICTED
from corpusmill.io.formulas import FORMULA, NUMBER
from corpusmill.paths import RESOURCES
from corpusmill.targets.label_lists import NO_LABEL, SEPARATOR


@dataclass(frozen=True)
class Assignment:
    """One document of a coder's share."""

    # Its row of the round's sheet, which the saved sheet repeats.
    cells: Mapping[str, Any]
    # The targets that it has a label for already, and that are not asked.
    known: list[str]
    view: str


def render_page(
    title: str,
    saved_name: str,
    questions: Sequence[Question],
    assignments: Sequence[Assignment],
    decimal_mark: str,
) -> str:
    """`saved_name` is that of the sheet that the page's button saves."""
    folder = RESOURCES / "coding"
    script = (folder / "page.js").read_text(encoding="utf-8")
    # Work is kept under this key, which no other round or coder shares.
    classes = [(each.name, [option.name for option in each.options]) for each in questions]
    identity = (saved_name, classes, assignments)
    data = {
        "key": f"corpusmill-{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}",
        "savedName": saved_name,
        "questions": list(map(asdict, questions)),
        "documents": list(map(vars, assignments)),
        "columns": list(assignments[0].cells),
        "words": {
            "note": NOTE,
            "offered": OFFERED,
            "given": GIVEN,
            "predicted": PREDICTED,
            "none": NO_LABEL,
            "separator": SEPARATOR,
            "decimal": decimal_mark,
            "formula": FORMULA.pattern,
            "number": NUMBER.pattern,
        },
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("page.html").render(
        title=title,
        data=data,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
