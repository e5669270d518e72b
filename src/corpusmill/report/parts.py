"""What a section of the report is made of. Every string here is text, never markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from corpusmill.audit.findings import Finding

Cell = str | int | float | None


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: str
    lead: bool = False
    # A few words in bold before it.
    label: str = ""


@dataclass(frozen=True)
class Code:
    kind: ClassVar = "code"
    text: str


@dataclass(frozen=True)
class Findings:
    kind: ClassVar = "findings"
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Counts:
    kind: ClassVar = "counts"
    counts: dict[str, int]


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    # The name of its files under tables/.
    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # How dark each cell after the first of a row is drawn, from 0 to 1.
    shades: Sequence[Sequence[float]] | None = None
    marked_row: int | None = None
    # Whether runs of rows share their first cell, which is then shown once.
    is_grouped: bool = False
    # The page shows only so many rows. Its files have all.
    most_shown: int | None = None

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        places = range(len(self.header))
        return [any(isinstance(row[place], int | float) for row in self.rows) for place in places]


@dataclass(frozen=True)
class Figure:
    kind: ClassVar = "figure"
    name: str
    caption: str
    # Drawing is most of a report's cost, so it is put off until all figures can share the cores.
    draw: Callable[[], str]


@dataclass(frozen=True)
class Row:
    """Parts that stand side by side where there is room."""

    kind: ClassVar = "row"
    parts: Sequence[Table | Figure]


@dataclass(frozen=True)
class Fold:
    """Parts that stay shut until the reader opens them. They are always printed."""

    kind: ClassVar = "fold"
    title: str
    parts: Sequence["Part"]


Part = Heading | Paragraph | Code | Findings | Counts | Table | Figure | Row | Fold


def folded(title: str, parts: Iterable[Part]) -> Iterator[Fold]:
    """A fold, unless it would be empty."""
    if own := [part for part in parts if not isinstance(part, Row) or part.parts]:
        yield Fold(title, own)


def unfolded(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield from unfolded(part.parts) if isinstance(part, Row | Fold) else [part]


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
