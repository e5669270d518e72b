"""All that decides a document's text and links."""

import re
from dataclasses import dataclass, field
from functools import cache

from corpusmill.config.sections import Documents
from corpusmill.io.formats.format import Hints

# An escaped character, a class, or spaces that no quantifier follows.
_SPACES = re.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])| +(?![ *+?{])")


@dataclass(frozen=True)
class Parsing:
    keep: str | None = None
    drop: str | None = None
    reads_links: bool = False
    is_main_only: bool = False
    drop_patterns: list[str] = field(default_factory=list)
    encoding: str | None = None
    text_field: str = "text"

    @classmethod
    def of(cls, documents: Documents, *, reads_links: bool = False) -> "Parsing":
        return cls(
            keep=documents.keep,
            drop=documents.drop,
            reads_links=reads_links,
            is_main_only=documents.content == "main",
            drop_patterns=documents.drop_pattern,
            encoding=documents.encoding,
            text_field=documents.text_column,
        )

    @property
    def hints(self) -> Hints:
        return Hints(None, self.encoding, self.text_field)

    @property
    def takes_all(self) -> bool:
        return not (self.keep or self.drop or self.is_main_only or self.drop_patterns)

    def without_patterns(self, text: str) -> str:
        for pattern in self.drop_patterns:
            text = _compiled(pattern).sub(lambda found: " " if found[0] else "", text)
        return text


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A space stands for any white space, since a notice is wrapped differently in each file."""
    if not re.compile(pattern).flags & re.VERBOSE and "(?<" not in pattern:
        pattern = _SPACES.sub(lambda found: found[1] or r"\s+", pattern)
    return re.compile(pattern, re.MULTILINE)
