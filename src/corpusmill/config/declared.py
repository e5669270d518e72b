"""The language of declared features."""

import re
from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from corpusmill.config.section import Decimal, OneOrMore, Scale, Section, refuse

_READING = {"attribute", "pattern", "without"}
_NUMERIC = {"bins", "scale"}
# Each kind of feature, with the options that it takes. `pattern` is last because it is a kind
# only where it is not an option of another.
OPTIONS = {
    "count": _READING | _NUMERIC,
    "exists": _READING,
    "number": _READING | _NUMERIC | {"decimal"},
    "category": _READING,
    "phrases": {"within", "without"} | _NUMERIC,
    "ratio": _NUMERIC,
    "python": _NUMERIC,
    "pattern": {"within", "without", "attribute"} | _NUMERIC,
}

_BinCount = Annotated[int, Field(ge=2, le=10_000)]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise refuse(
            f"is not a valid regular expression: {error}.\n"
            "Correct it. To match one of ( ) [ ] . * + ? $ itself, put a backslash before it."
        ) from None
    return pattern


def _bins(given: list[float]) -> list[float]:
    if not given or any(low >= high for low, high in pairwise(given)):
        raise refuse("must rise from left to right.\nWrite the edges as in [18, 25, 35].")
    return given


class Declared(Section):
    count: str | None = None
    exists: str | None = None
    number: str | None = None
    category: str | None = None
    phrases: OneOrMore[Annotated[str, Field(pattern=r"\S")]] | None = Field(None, min_length=1)
    ratio: list[str] | None = Field(None, min_length=2, max_length=2)
    python: str | None = None
    pattern: Annotated[str, AfterValidator(_compiles)] | None = None

    within: str | None = None
    without: str | None = None
    attribute: str | None = None
    decimal: Decimal | None = None
    bins: _BinCount | Annotated[list[float], AfterValidator(_bins)] | None = None
    scale: Scale | None = None

    @property
    def kind(self) -> str:
        return next(kind for kind in OPTIONS if getattr(self, kind) is not None)

    @property
    def selector(self) -> str | None:
        """The elements that the feature reads."""
        return self.count or self.exists or self.number or self.category or self.within

    @property
    def selectors(self) -> dict[str, str]:
        keys = ("count", "exists", "number", "category", "within", "without")
        return {key: getattr(self, key) for key in keys if getattr(self, key) is not None}

    @property
    def code(self) -> tuple[str, str]:
        """The file and function of a Python feature."""
        file, _, function = (self.python or "").rpartition(":")
        return file, function

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = [key for key, value in self if value is not None]
        if not OPTIONS.keys() & given:
            raise refuse(
                f"does not say what to measure.\nGive one of: {', '.join(OPTIONS)}. "
                'A selector that starts with # needs quotes: "#main".'
            )
        for key in given:
            if key != self.kind and key not in OPTIONS[self.kind]:
                options = ", ".join(sorted(OPTIONS[self.kind]))
                raise refuse(f"does not go with {self.kind}.\nRemove it, or use: {options}.", key)
        if self.python and not (self.code[0] and self.code[1].isidentifier()):
            raise refuse('must name a file and a function.\nWrite "file.py:function".', "python")
        if (self.attribute or self.without) and not self.selector:
            raise refuse("has no elements to read.\nAdd within, with a CSS selector.")
        return self
