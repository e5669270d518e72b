"""The report's figures and tables as files."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from corpusmill.io.tables import print_rows
from corpusmill.report.parts import Cell, Figure, Section, Table, unfolded
from corpusmill.report.phrasing import cell_text
from corpusmill.terminal import printable

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # else read as an option of the line break before
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\r": " ",
    }
)
# A span of code, which is text as it stands, or else a mark that Markdown would obey.
_MARKDOWN = re.compile(r"(?P<code>(?<!`)`[^`<]+`(?!`))|[\\`*\[\]<>&$~]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def export(sections: Sequence[Section], figures: Mapping[str, str]) -> Iterator[tuple[Path, str]]:
    """Each file's path among the results, and its text."""
    for part in unfolded(part for section in sections for part in section.parts):
        if isinstance(part, Figure):
            yield Path("figures") / f"{part.name}.svg", figures[part.name]
        elif isinstance(part, Table):
            yield Path("tables") / f"{part.name}.csv", as_csv(part)
            yield Path("tables") / f"{part.name}.tex", as_latex(part)


def as_csv(table: Table) -> str:
    text = io.StringIO()
    rows = [[cell if cell_text(cell) else None for cell in row] for row in table.rows]
    print_rows([table.header, *rows], text)
    return text.getvalue()


def as_latex(table: Table) -> str:
    """A tabular for the booktabs package."""

    def line(row: Sequence[Cell]) -> str:
        return " & ".join(cell_text(cell).translate(_LATEX) for cell in row) + r" \\"

    alignment = "".join("r" if is_numeric else "l" for is_numeric in table.numeric)
    lines = [
        f"% {' '.join(table.caption.split()).translate(_LATEX)}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", line(table.header), r"\midrule", *map(line, table.rows), r"\bottomrule"),
        r"\end{tabular}",
    ]
    return printable("\n".join(lines) + "\n")


def as_markdown(paragraph: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        return found["code"] or _ENTITIES.get(found[0], f"\\{found[0]}")

    return _MARKDOWN.sub(escaped, printable(" ".join(paragraph.split()))) + "\n"
