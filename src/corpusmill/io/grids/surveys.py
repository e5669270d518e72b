"""SPSS and Stata files, as those programs show them: with value labels in place of codes."""

import io
from collections.abc import Iterator
from contextlib import closing

from corpusmill.io.grids.grid import Grid, as_text
from corpusmill.io.isolation import ExhaustedError, Isolated

_READERS = {".sav": "read_sav", ".zsav": "read_sav", ".por": "read_por", ".dta": "read_dta"}
SUFFIXES = tuple(_READERS)
_MOST_SECONDS = 120


def survey_grids(content: bytes, suffix: str) -> list[Grid]:
    with closing(Isolated()) as isolated:
        try:
            columns = isolated.read(_columns, content, suffix, seconds=_MOST_SECONDS)
        except ExhaustedError:
            raise MemoryError from None
    return [Grid(lambda: map(list, zip(*columns, strict=True)), has_header_first=True)]


def _columns(content: bytes, suffix: str) -> Iterator[list[str]]:
    """Each with its name first. A scale of which only some values have labels stays numbers."""
    import pyreadstat

    read = getattr(pyreadstat, _READERS[suffix])
    table, about = read(io.BytesIO(content), output_format="dict")
    for name, values in table.items():
        labels = about.variable_value_labels.get(name, {})
        names = {as_text(code): label for code, label in labels.items()} | {"": ""}
        cells = list(map(as_text, values))
        yield [name, *(map(names.__getitem__, cells) if names.keys() >= set(cells) else cells)]
