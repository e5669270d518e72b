"""Every kind of target. A new one is a module with a `TargetType`, and a line here."""

from typing import TYPE_CHECKING, Literal

from corpusmill.corpus.cells import is_missing, is_number
from corpusmill.targets.label_lists import find_list
from corpusmill.targets.multilabel import MultilabelTarget
from corpusmill.targets.nominal import NominalTarget
from corpusmill.targets.number import NumberTarget
from corpusmill.targets.ordinal import OrdinalTarget
from corpusmill.targets.target_type import TargetType

TARGET_TYPES: dict[str, type[TargetType]] = {
    "class": NominalTarget,
    "ordinal": OrdinalTarget,
    "number": NumberTarget,
    "multilabel": MultilabelTarget,
}
if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[*TARGET_TYPES]
_LONGEST_SCALE = 11


def guess_kind(values: list[str]) -> Kind:
    """The likeliest kind of target for a column with these distinct cells."""
    if find_list(values):
        return "multilabel"
    known = [value for value in values if not is_missing(value)]
    if len(known) <= 2 or sum(map(is_number, known)) < 0.9 * len(known):
        return "class"
    return "ordinal" if len(known) <= _LONGEST_SCALE else "number"
