"""How the labels are distributed, singly and jointly."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from corpusmill.arrays import IntArray, is_known, quantile_bins
from corpusmill.audit.results import Results, TargetResults
from corpusmill.preprocessing.split import Split
from corpusmill.report.canvas import COLOURS
from corpusmill.report.parts import Cell, Heading, Part, Row, Table
from corpusmill.report.phrasing import compact

_MOST_PAIRS = 6


def parts(results: Results) -> Iterator[Part]:
    if results.labelled:
        sides = _sides(results.labelled.split)
        yield Row([_distribution(each, sides) for each in results.targets])
        for first, second in islice(combinations(results.targets, 2), _MOST_PAIRS):
            yield Heading(f"{first.target.name} and {second.target.name} together")
            yield Row([_joint(first, second, side, rows) for side, rows in sides.items()])


def _sides(split: Split) -> dict[str, IntArray]:
    sides = {"all": np.arange(len(split.ids))}
    fold = split.outer[0]
    return sides | (
        {"training": fold.train, "test": fold.held} if split.is_holdout and len(fold.held) else {}
    )


def levels_of(results: TargetResults) -> tuple[list[str], IntArray]:
    """The classes, sets of labels or a number's quarters, and each document's; -1 for no label."""
    truth = results.truth
    if results.target.kind == "multilabel":
        cells = results.target.type.as_labels(truth).dictionary_encode()
        return _commonest(cells.dictionary.to_pylist(), cells.indices.fill_null(-1).to_numpy())
    if results.target.classes:
        return results.target.classes, np.nan_to_num(truth, nan=-1).astype(int)
    bins = quantile_bins(truth, 4)
    filled = np.unique(bins[bins >= 0])
    ends = [(truth[bins == each].min(), truth[bins == each].max()) for each in filled]
    names = [f"{compact(low)} to {compact(high)}" for low, high in ends]
    return names, np.where(bins < 0, -1, np.searchsorted(filled, bins))


def shown_levels(results: TargetResults) -> tuple[list[str], IntArray]:
    """`levels_of`, with the smallest classes merged until each level has a colour."""
    return _commonest(*levels_of(results))


def _commonest(names: list[str], levels: IntArray) -> tuple[list[str], IntArray]:
    if len(names) <= len(COLOURS):
        return names, levels
    sizes = np.bincount(levels[levels >= 0], minlength=len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS) - 1])
    places = np.full(len(names) + 1, len(kept))
    places[kept], places[-1] = np.arange(len(kept)), -1
    return [*(names[place] for place in kept), "all others"], places[levels]


def cross_counts(down: IntArray, across: IntArray, shape: tuple[int, int]) -> IntArray:
    """How often each pair of levels occurs. A pair with a level of -1 is not counted."""
    counts = np.zeros((shape[0] + 1, shape[1] + 1), dtype=int)
    np.add.at(counts, (down + 1, across + 1), 1)
    return counts[1:, 1:]


def _distribution(results: TargetResults, sides: dict[str, IntArray]) -> Table:
    names, members = results.target.classes, results.members
    if results.target.kind == "multilabel":
        sizes = np.where(is_known(results.truth), members.sum(axis=1), np.nan)
        names = [*names, "no label", "two or more labels"]
        members = np.column_stack([members, sizes == 0, sizes > 1])
    elif not names:
        names, levels = levels_of(results)
        members = (levels[:, None] == np.arange(len(names))) * 1.0
    rows: list[list[Cell]] = [[name] for name in names]
    header = [results.target.name]
    for side, own in sides.items():
        header += [side.capitalize(), "%"]
        total = max(int(is_known(results.truth)[own].sum()), 1)
        for row, count in zip(rows, members[own].sum(axis=0).astype(int).tolist(), strict=True):
            row += [count, round(100 * count / total)]
    caption = f"Labelled documents by {results.target.name}."
    return Table(f"{results.key}-labels", caption, header, rows)


def _joint(first: TargetResults, second: TargetResults, side: str, rows: IntArray) -> Table:
    (down, down_levels), (across, across_levels) = levels_of(first), levels_of(second)
    counts = cross_counts(down_levels[rows], across_levels[rows], (len(down), len(across)))
    return Table(
        f"{first.key}-{second.key}-{side}",
        f"{side.capitalize()} documents: {first.target.name} down, {second.target.name} across.",
        ["", *across],
        [[name, *row] for name, row in zip(down, counts.tolist(), strict=True)],
        shades=(counts / max(counts.max(), 1)).tolist(),
    )
