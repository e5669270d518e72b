"""Descriptive statistics of the features, and pictures of those that go most with the label."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.audit.checks.inputs import far_out
from corpusmill.audit.results import Results
from corpusmill.report.labels import shown_levels
from corpusmill.report.parts import Cell, Heading, Paragraph, Part, Row, Table
from corpusmill.report.plots import bar_chart, histogram, scatter_plot
from corpusmill.sampling.basis import rows_of

_MOST_DRAWN = 6
_MOST_CORRELATED = 10
_MOST_ROWS = 20_000


def parts(results: Results) -> Iterator[Part]:
    named = results.named_features("declared") | results.named_features("columns")
    statistics = results.titles_of("statistics")

    def read_statistics() -> Iterator[tuple[str, pd.Series]]:
        return ((name, results.features[title]) for name, title in statistics.items())

    if named:
        yield Heading("Declared and sheet features")
        if numbers := _numeric(named):
            yield _described(
                "features",
                "Numbers and yes-or-no features of all documents, unscaled.",
                numbers.items(),
            )
    yield Heading("Text statistics")
    caption = "Of all documents. A rate is per word."
    caption += " Those that hold only for English are left out." * bool(results.inapplicable)
    yield _described("text-statistics", caption, read_statistics())

    rows, names, levels, truth = _drawn_rows(results)
    drawn = {name: own.iloc[rows] for name, own in chain(read_statistics(), named.items())}
    numbers = {name: own.to_numpy(float) for name, own in _numeric(drawn).items()}
    varied = {name: own for name, own in numbers.items() if len(np.unique(own[~np.isnan(own)])) > 2}
    strongest = sorted(
        varied, key=lambda name: (name not in named, -_association(varied[name], levels))
    )
    if not strongest:
        return
    yield Heading("Distributions")
    if results.targets:
        yield Paragraph(
            f"Of the training documents, by {results.targets[0].target.name}. The features that "
            "differ most come first."
        )
    yield Row(
        [
            histogram(place, name, varied[name], names, levels)
            for place, name in enumerate(strongest[:_MOST_DRAWN], 1)
        ]
    )
    categories = {name: own.iloc[rows] for name, own in named.items() if own.dtype.kind in "bO"}
    bars = (
        bar_chart(place, name, own, names, levels)
        for place, (name, own) in enumerate(categories.items(), 1)
        if own.notna().any()
    )
    yield Row(list(islice(bars, _MOST_DRAWN)))
    if len(strongest) > 1:
        yield Heading("Correlations")
        first, second = ((name, varied[name]) for name in strongest[:2])
        against = [(results.targets[0].target.name, truth)] if truth is not None else []
        pairs = [(first, second), *((each, own) for each in (first, second) for own in against)]
        yield Row(
            [scatter_plot(place, *pair, names, levels) for place, pair in enumerate(pairs, 1)]
        )
        yield _correlations(
            dict(against) | {name: varied[name] for name in strongest[:_MOST_CORRELATED]}
        )


def _numeric(columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    return {name: own for name, own in columns.items() if own.dtype.kind in "bif"}


def _described(name: str, caption: str, columns: Iterable[tuple[str, pd.Series]]) -> Table:
    rows: list[list[Cell]] = []
    for title, column in columns:
        values = column.astype(float)
        mean, spread, *places = values.agg(["mean", "std", "min", "median", "max"]).tolist()
        places = [int(each) if each.is_integer() else each for each in places]
        outliers = len(far_out(values.to_numpy())) if values.notna().any() else 0
        rows.append([title, mean, spread, *places, int(values.isna().sum()), outliers])
    header = ["Feature", "Mean", "SD", "Lowest", "Median", "Highest", "Missing", "Outliers"]
    return Table(name, caption, header, rows)


def _drawn_rows(results: Results) -> tuple[IntArray, list[str], IntArray, FloatArray | None]:
    """Rows of the feature table, the first target's levels, and its values if it is a number."""
    if not results.labelled:
        rows = np.arange(0, len(results.features), len(results.features) // _MOST_ROWS + 1)
        return rows, ["all"], np.zeros(len(rows), dtype=int), None
    target, split = results.targets[0], results.labelled.split
    own = target.task.labelled(split.described)
    own = own[:: len(own) // _MOST_ROWS + 1]
    names, levels = shown_levels(target)
    places = rows_of(pa.array(results.features["id"]), wanted := [split.ids[row] for row in own])
    rows = np.array([places[id] for id in wanted], dtype=int)
    return rows, names, levels[own], None if target.target.classes else target.truth[own]


def _association(values: FloatArray, levels: IntArray) -> float:
    """The share of the ranks' variance that lies between the levels."""
    ranks = pd.Series(values).rank()
    return round(float(ranks.groupby(levels).transform("mean").var() / ranks.var()), 9)


def _correlations(columns: dict[str, FloatArray]) -> Table:
    matrix = pd.DataFrame(columns).corr("spearman")
    return Table(
        "correlations",
        "Spearman correlations. The columns are numbered like the rows.",
        ["", *(str(place) for place in range(1, len(matrix) + 1))],
        [
            [f"{place}. {name}", *row]
            for place, (name, row) in enumerate(
                zip(columns, matrix.to_numpy().tolist(), strict=True), 1
            )
        ],
        shades=matrix.abs().fillna(0).to_numpy().tolist(),
    )
