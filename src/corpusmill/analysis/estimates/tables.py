"""All of one target's estimates, and the files that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from corpusmill.analysis.estimates.formulas import build_terms
from corpusmill.analysis.estimates.means import Means, estimate_means
from corpusmill.analysis.estimates.regression import Coefficients, regress
from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.groupings import Grouping, cross, group_by
from corpusmill.errors import UserError
from corpusmill.sampling.basis import Basis
from corpusmill.sampling.sample import Sample
from corpusmill.targets.target import Target

_METHODS = {
    "counted": "counted",
    "random": "prediction_powered",
    "checked": "prediction_powered",
    "by_class": "adjusted_counts",
    "none": "uncorrected",
}


@dataclass(frozen=True)
class EstimateSettings:
    # Each entry of estimate.by, with the one or two columns that it names.
    by: dict[str, list[str]]
    formulas: list[str]
    cluster: str | None


@dataclass(frozen=True)
class Breakdown:
    """The estimates for the groups of one entry of estimate.by, or for the whole corpus."""

    by: str | None
    # For each group: its value in each of the columns, and its place on the last one's axis.
    values: list[list[str]]
    positions: FloatArray
    documents: IntArray
    labelled: IntArray
    # What the predictions give, uncorrected.
    counted: FloatArray
    means: Means


@dataclass(frozen=True)
class Regression:
    formula: str
    terms: list[str]
    n_documents: int
    n_clusters: int | None
    coefficients: Coefficients


@dataclass(frozen=True)
class Estimates:
    whole: Breakdown
    breakdowns: list[Breakdown]
    regressions: list[Regression]


@dataclass(frozen=True)
class Share:
    """A class's entry in prevalence.json."""

    counted: float
    estimate: float
    low: float | None
    high: float | None
    method: str


def estimate(
    sample: Sample,
    ids: Column,
    values: FloatArray,
    columns: Mapping[str, SheetColumn],
    settings: EstimateSettings,
) -> Estimates:
    """`ids` are the sample's documents, in its order, and `values` their predictions."""
    named = ids.to_pylist() if columns else []

    def breakdown(by: str | None, groupings: Sequence[Grouping]) -> Breakdown:
        codes, levels = np.zeros(len(ids), dtype=int), list[IntArray]()
        if len(groupings) == 2:
            codes, *levels = cross(*groupings)
        elif groupings:
            codes, levels = groupings[0].codes, [np.arange(len(groupings[0].names))]
        sizes = np.bincount(codes)
        both = list(zip(groupings, levels, strict=True))
        return Breakdown(
            by,
            [[each.names[own[group]] for each, own in both] for group in range(len(sizes))],
            np.array(groupings[-1].positions)[levels[-1]] if both else np.full(1, np.nan),
            sizes,
            np.bincount(codes[sample.is_labelled], minlength=len(sizes)),
            np.column_stack(
                [np.bincount(codes, x) / sizes for x in sample.target.type.outcomes(values).T]
            ),
            estimate_means(sample, codes),
        )

    return Estimates(
        breakdown(None, []),
        [
            breakdown(by, [group_by(columns[name], named) for name in names])
            for by, names in settings.by.items()
        ],
        [_regression(sample, each, columns, settings.cluster, named) for each in settings.formulas],
    )


def _regression(
    sample: Sample,
    formula: str,
    columns: Mapping[str, SheetColumn],
    cluster: str | None,
    ids: list[str],
) -> Regression:
    terms, clusters, count = build_terms(formula, columns, ids), None, None
    if cluster:
        # A document without a value is a cluster of its own.
        cells = columns[cluster].values
        keys = [str(cells.get(ids[row], (row,))).casefold() for row in terms.rows]
        distinct, clusters = np.unique(keys, return_inverse=True)
        if (count := len(distinct)) < 2:
            raise UserError(
                f"estimate.cluster is {cluster}, which has only one value.\n"
                "Name a column with many, or remove the key."
            )
    found = regress(sample, terms.rows, terms.values, clusters)
    return Regression(formula, terms.names, len(terms.rows), count, found)


def shares_of(estimates: Estimates, target: Target, basis: Basis) -> dict[str, Share]:
    return {
        row["class"]: Share(
            row["counted"], row["estimate"], row["low"], row["high"], _METHODS[basis.method]
        )
        for row in _rows(estimates.whole, target).to_pylist()
        if target.type.has_classes
    }


def estimate_table(estimates: Estimates, target: Target) -> pa.Table:
    return pa.concat_tables(
        _rows(each, target) for each in (estimates.whole, *estimates.breakdowns)
    )


def regression_table(estimates: Estimates, target: Target) -> pa.Table:
    tables = []
    for each in estimates.regressions:
        found, classes = each.coefficients, _classes(target)
        columns: dict[str, Sequence[str | None]] = {
            "formula": [each.formula] * found.estimates.size,
            "class": [name for name in classes for _ in each.terms],
            "term": each.terms * len(classes),
        }
        numbers = (found.estimates, found.lows, found.highs, found.p)
        titles = ("estimate", "low", "high", "p")
        tables.append(_table(columns, dict(zip(titles, (own.T for own in numbers), strict=True))))
    return pa.concat_tables(tables)


def _rows(breakdown: Breakdown, target: Target) -> pa.Table:
    means, classes = breakdown.means, _classes(target)
    return _table(
        {
            "by": [breakdown.by] * means.estimates.size,
            "value": [", ".join(own) or None for own in breakdown.values for _ in classes],
            "class": classes * len(breakdown.values),
        },
        {
            "counted": breakdown.counted,
            "estimate": means.estimates,
            "low": means.lows,
            "high": means.highs,
            "documents": breakdown.documents.repeat(len(classes)),
            "labelled": breakdown.labelled.repeat(len(classes)),
        },
    )


def _classes(target: Target) -> list[str | None]:
    return [*target.classes] or [None]


def _table(
    texts: Mapping[str, Sequence[str | None]], numbers: Mapping[str, FloatArray | IntArray]
) -> pa.Table:
    return pa.table(
        {name: pa.array(cells, pa.string()) for name, cells in texts.items()}
        | {name: pa.array(values.ravel(), from_pandas=True) for name, values in numbers.items()}
    )
