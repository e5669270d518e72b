"""What the coding page asks about each document, and the key for each answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from corpusmill.targets.label_lists import NO_LABEL
from corpusmill.targets.target import Target

# The page itself uses n for the note, t for the text, and 0 for no label.
_KEYS = "123456789abcdefghijklmopqrsuvwxyz"


@dataclass(frozen=True)
class Option:
    name: str
    description: str
    key: str


@dataclass(frozen=True)
class Question:
    # The sheet's column that takes the answer.
    name: str
    form: Literal["one", "several", "number", "text"]
    options: list[Option] = field(default_factory=list)
    # Whether a document counts as coded only once this is answered.
    is_needed: bool = True


def question_for(target: Target, codebook: Mapping[str, str]) -> Question:
    kind, names = target.type, target.classes
    if not names:
        return Question(target.name, "text" if kind.has_classes else "number")
    keys = _keys(names, may_use_zero=kind.is_exclusive)
    options = [Option(name, codebook.get(name, ""), keys[name]) for name in names]
    if kind.is_exclusive:
        return Question(target.name, "one", options)
    none = Option(NO_LABEL, "No label applies.", "0" * len(options[0].key))
    return Question(target.name, "several", [*options, none])


def _keys(names: Sequence[str], *, may_use_zero: bool) -> dict[str, str]:
    """A class that is a digit has that key. Where keys run out, all get numbers of one length."""
    if len(names) > len(_KEYS):
        return {name: str(n).zfill(len(str(len(names)))) for n, name in enumerate(names, 1)}
    own = {name: name for name in names if name in set("123456789" + "0" * may_use_zero)}
    # Beside a scale's own digits, another digit would mislead.
    spare = _KEYS[9:] + _KEYS[:9] if own else _KEYS
    free = (key for key in spare if key not in own)
    return {name: own.get(name) or next(free) for name in names}
