"""Numbers and scores in words, the same in the report and on the terminal."""

import math

from corpusmill.audit.results import Results
from corpusmill.report.parts import Cell


def number(value: float) -> str:
    """The digits that matter, and never an exponent for a large value."""
    size = abs(value)
    if size == 0 or 0.001 <= size <= 1:
        return f"{value:z.3f}"
    if size < 1e-5:
        return f"{value:.1e}"
    return f"{value:,.{max(0, (2 if size > 1 else 1) - math.floor(math.log10(size)))}f}"


def compact(value: float, digits: int = 4) -> str:
    """A number as short as an axis or a legend needs: 0.25, 2009, 15.12k, 9.63M."""
    for least, unit, suffix in ((1e9, 1e9, "bn"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if abs(value) >= least:
            return f"{value / unit:.{digits}g}{suffix}"
    return f"{round(value, 10):z.{digits}g}"


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else number(cell)
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def span(interval: tuple[float, float] | None) -> str:
    return f"{number(interval[0])} to {number(interval[1])}" if interval else ""


def document_counts(results: Results) -> dict[str, int]:
    """How many documents there are of each sort. Sorts of which there are none are left out."""
    statuses = results.documents["status"].value_counts()
    counts = {"read": len(results.features)}
    counts |= {status: int(statuses.get(status, 0)) for status in ("skipped", "failed")}
    if results.labelled:
        split = results.labelled.split
        counts["labelled"] = len(split.ids)
        counts["chosen"] = int(split.is_chosen.sum())
        if split.is_holdout:
            counts["for training"] = len(split.outer[0].train)
            counts["for testing"] = len(split.outer[0].held)
            counts["left out of training"] = len(split.left_out)
        tied = {id for coded in results.intake.coded.values() for id in coded.ties}
        counts["tied"] = int(results.features["id"].isin(tied.difference(split.ids)).sum())
        counts["unlabelled"] = counts["read"] - counts["labelled"] - counts["tied"]
    return {name: count for name, count in counts.items() if count}
