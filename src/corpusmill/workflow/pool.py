"""The documents that a round may take, and the three ways of picking among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill import paths
from corpusmill.analysis.active_learning import most_uncertain
from corpusmill.analysis.drawing import by_stratum, shuffled
from corpusmill.arrays import FloatArray, IntArray, descending, is_known
from corpusmill.corpus.columns import read_column
from corpusmill.corpus.groupings import cross, group_by
from corpusmill.errors import UserError, suggest
from corpusmill.io.sheets import fold
from corpusmill.io.tables import read_parquet
from corpusmill.study_config.model import Config
from corpusmill.targets.labels import reserved_ids
from corpusmill.targets.target import TargetLabels, read_target
from corpusmill.workflow.corpus import Corpus
from corpusmill.workflow.reader import Reader

_NO_MODEL = (
    "This round goes by a model of the labels, but the study has none for its targets as they are "
    "now.\nRun it first. A first round is drawn with --method random."
)


@dataclass(frozen=True)
class Pool:
    """The documents that a round may take. Each method gives ids, with their probabilities."""

    study: Path
    config: Config
    corpus: Corpus
    reader: Reader
    seed: str

    @cached_property
    def labels(self) -> list[TargetLabels]:
        records, targets = self.corpus.records, self.config.targets.items()
        return [read_target(name, section, records, self.reserved) for name, section in targets]

    @cached_property
    def reserved(self) -> list[str]:
        return reserved_ids(self.corpus.records, self.config.split)

    @cached_property
    def in_rounds(self) -> set[str]:
        return self._listed_in("round")

    @cached_property
    def labelled(self) -> set[str]:
        """For every target. Where coders are tied, a review settles it."""
        return set.intersection(*(each.coded_ids for each in self.labels))

    @cached_property
    def tied(self) -> set[str]:
        return {id for each in self.labels for id in each.coded.ties}

    @cached_property
    def unlabelled(self) -> list[str]:
        taken = self.labelled | self.in_rounds
        if ids := [id for id in self.corpus.entries.ids.to_pylist() if id not in taken]:
            return ids
        raise UserError(
            "Every document is labelled, or is in an earlier round.\n"
            "To check labels, use --method review. To label for something new, add a target."
        )

    @cached_property
    def predictions(self) -> pa.Table:
        titles = [title for each in self.labels for title in each.target.type.titles]
        return self._result(paths.PREDICTIONS, titles)

    @cached_property
    def uncertainty(self) -> pa.Table:
        return self._result(paths.UNCERTAINTY, list(self.config.targets))

    def random(self, size: int, by: str | None) -> dict[str, float]:
        ids = self.unlabelled

        def pick(rows: IntArray, count: int) -> list[str]:
            return shuffled([ids[row] for row in rows], self.seed)[:count]

        return by_stratum(self._strata(ids, by, size), size, pick)

    def uncertain(self, size: int, by: str | None) -> dict[str, float]:
        table = _rows_of(self.uncertainty, set(self.unlabelled) - set(self.reserved))
        ids = table["id"].combine_chunks()
        doubt = np.max([table[name].fill_null(0).to_numpy() for name in self.config.targets], 0)

        def pick(rows: IntArray, count: int) -> list[str]:
            return most_uncertain(ids.take(rows), doubt[rows], count, self.reader.words)

        return by_stratum(self._strata(ids.to_pylist(), by, size), size, pick)

    def review(self, size: int, by: str | None) -> dict[str, float]:
        """Ties first, until they are settled. They need no model."""
        has_model = (self.study / paths.published(paths.SPLIT)).exists()
        if not (has_model or self.tied):
            raise UserError(_NO_MODEL)
        doubts = self._doubts() if has_model else {}
        doubts |= dict.fromkeys(sorted(self.tied), np.inf)
        if not doubts:
            raise UserError("The model doubts no label that is still to be reviewed.\nLabel more.")
        ids, doubt = list(doubts), np.array(list(doubts.values()))

        def pick(rows: IntArray, count: int) -> list[str]:
            return [ids[row] for row in rows[descending(doubt[rows], 12)[:count]]]

        return by_stratum(self._strata(ids, by, size), size, pick)

    def _doubts(self) -> dict[str, float]:
        """Of no test row: to mend only the model's errors there would flatter it."""
        barred = {*self._listed_in("review"), *self.reserved}
        table = self.predictions
        if self.config.split.scheme == "holdout":
            split = read_parquet(self.study / paths.published(paths.SPLIT))
            barred.update(split.filter(pc.equal(split["part"], "test"))["id"].to_pylist())
        wanted = {id for each in self.labels for id in each.values} - barred
        table = table.filter(pc.is_in(table["id"], pa.array(list(wanted), pa.string())))
        ids = table["id"].to_pylist()
        doubts = np.max([_doubt(each, table, ids) for each in self.labels], axis=0).round(12)
        return {id: doubt for id, doubt in zip(ids, doubts.tolist(), strict=True) if doubt > 0}

    def _listed_in(self, role: str) -> set[str]:
        sheets = (each for each in self.corpus.records.matched if each.role == role)
        return {id for each in sheets for id in each.documents if id}

    def _result(self, staged: Path, titles: Sequence[str]) -> pa.Table:
        path = self.study / paths.published(staged)
        if not (path.exists() and set((table := read_parquet(path)).column_names) >= set(titles)):
            raise UserError(_NO_MODEL)
        return table

    def _strata(self, ids: Sequence[str], by: str | None, size: int) -> IntArray:
        if by is None:
            return np.zeros(len(ids), dtype=int)
        records = self.corpus.records
        if targets := [
            each.target.name for each in self.labels if fold(each.target.name) == fold(by)
        ]:
            return self._checked(self._by_prediction(ids, targets[0]), by, size)
        names = [by] if records.having(by) else list(map(str.strip, by.split(":", 1)))
        for name in (name for name in names if not records.having(name)):
            fix = suggest(name, records.titles) if records.titles else "Give it in a sheet."
            raise UserError(f'The study has no column "{name}" to draw by.\n{fix}')
        first, *rest = (group_by(read_column(name, records), ids) for name in names)
        return self._checked(cross(first, *rest)[0] if rest else first.codes, by, size)

    def _by_prediction(self, ids: Sequence[str], name: str) -> IntArray:
        kind = next(each.target.type for each in self.labels if each.target.name == name)
        strata = kind.strata(kind.read_columns(self.predictions)[0], 5)
        found = dict(zip(self.predictions["id"].to_pylist(), strata, strict=True))
        return np.array([found.get(id, -1) for id in ids])

    @staticmethod
    def _checked(strata: IntArray, by: str, size: int) -> IntArray:
        if (count := len(np.unique(strata))) > size:
            raise UserError(
                f"{by} makes {count:,} groups, which is more than the round's size.\n"
                "Raise --size, or draw by a column with fewer values."
            )
        return strata


def _rows_of(table: pa.Table, ids: Collection[str]) -> pa.Table:
    table = table.filter(pc.is_in(table["id"], pa.array(list(ids), pa.string())))
    if not len(table):
        raise UserError(
            "No document that this round could take has a prediction.\nRun the study first."
        )
    return table


def _doubt(labels: TargetLabels, table: pa.Table, ids: list[str]) -> FloatArray:
    kind, truth = labels.target.type, labels.truth(ids)
    return kind.label_issue_scores(*kind.read_columns(table), np.nan_to_num(truth)) * is_known(
        truth
    )
