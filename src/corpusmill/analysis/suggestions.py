"""What the steps that follow the predictions are told, and what they suggest."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa


@dataclass(frozen=True)
class SuggestionSettings:
    # Documents whose coders are tied.
    ties: list[str]
    # Documents that are not to be offered for labelling: those of the user's own test part.
    reserved: list[str]
    # What else a sheet needs for its rows to count: columns of ids, and others with their cell.
    id_columns: list[str]
    other_columns: dict[str, str]
    # For a combined document, the id of one of its parts, which is what a sheet must name.
    stand_ins: dict[str, str]


@dataclass(frozen=True)
class Suggestions:
    """The two sheets as the report shows them. People edit the files themselves."""

    review: list[tuple[str, str | float | None, str | float | None, str]]
    label_next: list[tuple[str, str]]

    @classmethod
    def of(cls, review: pa.Table, label_next: pa.Table) -> "Suggestions":
        def rows(table: pa.Table, *names: str) -> list[Any]:
            return list(zip(*table.select(names).to_pydict().values(), strict=True))

        return cls(
            rows(review, "id", "given", "predicted", "excerpt"), rows(label_next, "id", "excerpt")
        )
