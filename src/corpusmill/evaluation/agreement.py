"""How well coders agree with each other, and the model with them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.evaluation.alpha import Units, totals_by_unit
from corpusmill.evaluation.comparison import SIGNIFICANCE
from corpusmill.targets.coders import Codings, CodingTable
from corpusmill.targets.target import Target

# A coder differs from the others only by at least this many standard deviations of the labels.
_NOTABLE = 0.15


@dataclass(frozen=True)
class AgreementSettings:
    target: Target
    codings: Codings
    seed: int


@dataclass(frozen=True)
class AgreementRow:
    """Of all coders if `coder` is None, and else of that one against the rest."""

    coder: str | None
    # None for all classes together, or for a number.
    class_name: str | None
    # Those that another coder has coded too.
    documents: int
    # Of the documents given the class, or a number's mean: by the coder, and by the rest.
    share: float | None
    others_share: float | None
    alpha: float | None
    low: float | None
    high: float | None
    # By how many standard deviations the two shares differ; 0 unless that is clear and notable.
    difference: float = 0

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)


@dataclass(frozen=True)
class Agreement:
    target: Target
    # In each list the first row is of all classes together, and one for each class follows.
    overall: list[AgreementRow]
    by_coder: dict[str, list[AgreementRow]]
    # The model as one more coder. It is empty without a model.
    model: list[AgreementRow]

    @property
    def differences(self) -> list[AgreementRow]:
        """Where a coder clearly gives a class more or less often, the largest first."""
        rows = (row for own in self.by_coder.values() for row in own if row.difference)
        return sorted(rows, key=lambda row: -abs(row.difference))

    def table(self) -> pa.Table:
        rows = [*self.overall, *(row for own in self.by_coder.values() for row in own)]
        numbers = ("share", "others_share", "alpha", "low", "high")
        schema = [("coder", pa.string()), ("class", pa.string()), ("documents", pa.int64())]
        return pa.Table.from_pylist(
            [vars(row) | {"class": row.class_name} for row in rows],
            pa.schema([*schema, *((name, pa.float64()) for name in numbers)]),
        )


def measure_agreement(settings: AgreementSettings, predictions: pa.Table | None) -> Agreement:
    """`predictions` come from models that did not see the document's own label."""
    kind = settings.target.type
    table = CodingTable.of(settings.codings, kind)
    panel = _Panel(settings, table, kind.coordinates(table.truth), kind.outcomes(table.truth))
    return Agreement(
        settings.target,
        panel.overall(),
        dict(zip(table.names, panel.each_coder(), strict=True)),
        [] if predictions is None else _model_rows(settings, table, predictions),
    )


def _model_rows(
    settings: AgreementSettings, table: CodingTable, predictions: pa.Table
) -> list[AgreementRow]:
    kind, ids = settings.target.type, pa.array(settings.codings, pa.string())
    places = pc.index_in(ids, predictions["id"].combine_chunks())
    if not len(units := np.flatnonzero(places.is_valid())):
        return []
    values = kind.read_columns(predictions.take(places.drop_null()))[0]
    truth = np.concatenate([table.truth, values])
    joined = CodingTable(
        [*table.names, "model"],
        np.append(table.units, units),
        np.append(table.coders, np.full(len(units), len(table.names))),
        truth,
    )
    panel = _Panel(settings, joined, kind.coordinates(truth), kind.outcomes(truth))
    return next(panel.each_coder(first=len(table.names)))


@dataclass(frozen=True)
class _Panel:
    settings: AgreementSettings
    table: CodingTable
    # For each of the table's rows: its point, and its 0 or 1 for each class, or its number.
    points: FloatArray
    outcomes: FloatArray

    def overall(self) -> list[AgreementRow]:
        whole, by_class = (Units.among(each, self.table.units) for each in self._views)
        shares = self.outcomes.mean(axis=0)
        return self._rows(None, whole, by_class, shares, np.nan * shares, 0 * shares)

    def each_coder(self, first: int = 0) -> Iterator[list[AgreementRow]]:
        from scipy.special import ndtri

        table, (of_points, of_outcomes) = self.table, map(self._others, self._views)
        bar = -ndtri(SIGNIFICANCE / 2 / len(table.names) / self.outcomes.shape[1])
        spreads = self.outcomes.std(axis=0)
        for place, name in list(enumerate(table.names))[first:]:
            rows = np.flatnonzero(table.coders == place)
            own, others = self.outcomes[rows], of_outcomes(rows)
            gaps = own - others[0]
            # McNemar's statistic, which suits numbers too.
            is_clear = np.abs(gaps.sum(axis=0)) > bar * np.sqrt((gaps**2).sum(axis=0))
            sizes = divide(gaps.mean(axis=0), spreads)
            yield self._rows(
                name,
                Units.against(self.points[rows], *of_points(rows)),
                Units.against(own, *others),
                own.mean(axis=0),
                others[0].mean(axis=0),
                sizes * (is_clear & (np.abs(sizes) >= _NOTABLE)),
            )

    @property
    def _views(self) -> tuple[FloatArray, FloatArray]:
        return self.points, self.outcomes

    def _others(self, values: FloatArray) -> Callable[[IntArray], tuple[FloatArray, FloatArray]]:
        """For some rows, the mean and the mean square of the document's other labels."""
        totals = totals_by_unit(values, self.table.units)

        def of(rows: IntArray) -> tuple[FloatArray, FloatArray]:
            own = (each[self.table.units[rows]] for each in totals)
            size, sums, squares = (each - values[rows] ** power for power, each in enumerate(own))
            return sums / size, squares / size

        return of

    def _rows(
        self, coder: str | None, whole: Units, by_class: Units, *figures: FloatArray
    ) -> list[AgreementRow]:
        """`figures` are the share, the others' share and the difference."""
        seed, classes = self.settings.seed, self.settings.target.classes
        alphas, columns = whole.with_intervals(seed, is_pooled=True), np.column_stack(figures)
        if classes:
            alphas = np.vstack([alphas, by_class.with_intervals(seed, is_pooled=False)])
            columns = np.vstack([[np.nan, np.nan, 0], columns])

        def row(name: str | None, numbers: FloatArray, difference: float) -> AgreementRow:
            share, others, alpha, low, high = (None if np.isnan(x) else float(x) for x in numbers)
            size = len(whole.sums)
            return AgreementRow(coder, name, size, share, others, alpha, low, high, difference)

        numbers = np.hstack([columns[:, :2], alphas])
        return list(map(row, [None, *classes], numbers, columns[:, 2].tolist()))
