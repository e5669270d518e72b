"""What was read, and how the labels are distributed."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
import pandas as pd

from corpusmill.arrays import IntArray
from corpusmill.errors import listed
from corpusmill.evaluate.results import Results, TargetResults
from corpusmill.prepare.split import Split
from corpusmill.prepare.strata import quantile_bins
from corpusmill.report.parts import Cell, Heading, Part, Row, Table
from corpusmill.report.phrasing import number

_MOST_PAIRS = 6


def parts(results: Results) -> Iterator[Part]:
    yield _statuses(results.documents)
    if results.labelled:
        sides = _sides(results.labelled.split)
        yield Heading("Labels")
        yield Row([_distribution(each, sides) for each in results.targets])
        for first, second in islice(combinations(results.targets, 2), _MOST_PAIRS):
            yield Heading(f"{first.target.name} and {second.target.name} together")
            yield Row([_joint(first, second, side, rows) for side, rows in sides.items()])
    yield Heading("Features")
    yield _described(results.features)


def _statuses(documents: pd.DataFrame) -> Table:
    rows = [
        [status, detail, len(ids), "" if status == "ok" else listed(ids)]
        for (status, detail), ids in documents.fillna("").groupby(["status", "detail"])["id"]
    ]
    rows.sort(key=lambda row: row[0] != "ok")
    return Table("documents", "Every input file.", ["Status", "Reason", "Files", "Such as"], rows)


def _sides(split: Split) -> dict[str, IntArray]:
    sides = {"all": np.arange(len(split.ids))}
    fold = split.outer[0]
    return sides | (
        {"training": fold.train, "test": fold.held} if split.is_holdout and len(fold.held) else {}
    )


def _levels(results: TargetResults) -> tuple[list[str], IntArray]:
    """The classes, or a number's quarters, and each document's; -1 where it has no label."""
    truth = results.truth
    if results.target.classes:
        return results.target.classes, np.nan_to_num(truth, nan=-1).astype(int)
    bins = quantile_bins(truth, 4)
    filled = np.unique(bins[bins >= 0])
    ends = [(truth[bins == each].min(), truth[bins == each].max()) for each in filled]
    names = [f"{number(low)} to {number(high)}" for low, high in ends]
    return names, np.where(bins < 0, -1, np.searchsorted(filled, bins))


def _distribution(results: TargetResults, sides: dict[str, IntArray]) -> Table:
    names, levels = _levels(results)
    rows: list[list[Cell]] = [[name] for name in names]
    header = [results.target.name]
    for side, members in sides.items():
        counts = np.bincount(levels[members] + 1, minlength=len(names) + 1)[1:]
        header += [side.capitalize(), "%"]
        for row, count in zip(rows, counts.tolist(), strict=True):
            row += [count, round(100 * count / max(int(counts.sum()), 1))]
    caption = f"Labelled documents by {results.target.name}."
    return Table(f"{results.key}-labels", caption, header, rows)


def _joint(first: TargetResults, second: TargetResults, side: str, rows: IntArray) -> Table:
    (down, down_levels), (across, across_levels) = _levels(first), _levels(second)
    counts = np.zeros((len(down) + 1, len(across) + 1), dtype=int)
    np.add.at(counts, (down_levels[rows] + 1, across_levels[rows] + 1), 1)
    counts = counts[1:, 1:]
    return Table(
        f"{first.key}-{second.key}-{side}",
        f"{side.capitalize()} documents: {first.target.name} down, {second.target.name} across.",
        ["", *across],
        [[name, *row] for name, row in zip(down, counts.tolist(), strict=True)],
        shades=(counts / max(counts.max(), 1)).tolist(),
    )


def _described(features: pd.DataFrame) -> Table:
    rows: list[list[Cell]] = []
    for name, column in features.select_dtypes(["number", "bool"]).astype(float).items():
        figures = column.agg(["mean", "std", "min", "median", "max"]).tolist()
        figures[2:] = [int(each) if each.is_integer() else each for each in figures[2:]]
        rows.append([name, *figures, int(column.isna().sum())])
    header = ["Feature", "Mean", "SD", "Lowest", "Median", "Highest", "Missing"]
    return Table("features", "Numeric features of all documents, unscaled.", header, rows)
