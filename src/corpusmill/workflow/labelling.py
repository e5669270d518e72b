"""Draws a study's next round of documents to label, and writes its sheet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill import paths
from corpusmill.analysis.active_learning import most_uncertain
from corpusmill.analysis.drawing import by_stratum, shuffled
from corpusmill.arrays import FloatArray, IntArray, highest_first, is_known
from corpusmill.corpus.columns import read_column
from corpusmill.corpus.groupings import cross, group_by
from corpusmill.corpus.rounds import next_round
from corpusmill.errors import UserError, counted, listed, suggest
from corpusmill.io.sheets import fold
from corpusmill.io.tables import read_parquet
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import read_config
from corpusmill.targets.labels import read_parts
from corpusmill.targets.target import Target, TargetLabels, read_target
from corpusmill.workflow.corpus import Corpus, read_corpus
from corpusmill.workflow.round_sheets import Reader, check_titles, round_sheet, write_new

Method = Literal["random", "uncertain", "review"]
METHODS = get_args(Method)


@dataclass(frozen=True)
class Round:
    """Printed, it is what `corpusmill label` prints."""

    path: Path
    size: int
    method: Method
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.notes)


def draw_round(study: Path, size: int, method: Method, by: str | None) -> Round:
    if method not in METHODS:
        raise UserError(f'The method cannot be "{method}".\n{suggest(str(method), METHODS)}')
    if not isinstance(size, int | np.integer) or size < 1:
        raise UserError(f"The size is {size!r}.\nGive a number of documents, such as 300.")
    config, origin = read_config([study / paths.CONFIG])
    check_titles(config, origin)
    path = next_round(study / paths.ROUNDS)
    with TemporaryDirectory() as scratch:
        corpus = read_corpus(config, origin, Path(scratch), study)
        pool = _Pool(study, config, corpus, Reader(corpus, config), f"{config.seed}:{path.stem}")
        picked = {"random": pool.random, "uncertain": pool.uncertain, "review": pool.review}[
            method
        ](size, by)
        # Whoever stops halfway down a shuffled sheet has still labelled a random sample.
        ids = shuffled(list(picked), f"{pool.seed}:order")
        write_new(
            path,
            round_sheet(
                ids,
                config,
                pool.reader,
                [picked[id] for id in ids] if method == "random" else None,
                pool.predictions if method == "review" else None,
            ),
        )
    return Round(path, len(ids), method, _notes(path, len(ids), size, method, by, pool))


@dataclass(frozen=True)
class _Pool:
    """The documents that a round may take. Each method gives ids, with their probabilities."""

    study: Path
    config: Config
    corpus: Corpus
    reader: Reader
    seed: str

    @cached_property
    def labels(self) -> list[TargetLabels]:
        targets = self.config.targets.items()
        return [read_target(name, section, self.corpus.records) for name, section in targets]

    @cached_property
    def in_rounds(self) -> set[str]:
        return self._listed_in("round")

    @cached_property
    def labelled(self) -> set[str]:
        """For every target. Where coders are tied, a review settles it."""
        return set.intersection(*({*each.values, *each.coded.ties} for each in self.labels))

    @cached_property
    def unlabelled(self) -> list[str]:
        taken = self.labelled | self.in_rounds
        if ids := [entry.id for entry in self.corpus.entries if entry.id not in taken]:
            return ids
        raise UserError(
            "Every document is labelled, or is in an earlier round.\n"
            "To check labels, use --method review. To label for something new, add a target."
        )

    @cached_property
    def predictions(self) -> pa.Table:
        return self._result(paths.PREDICTIONS, lambda target: target.type.read_columns)

    @cached_property
    def uncertainty(self) -> pa.Table:
        return self._result(paths.UNCERTAINTY, lambda target: itemgetter(target.name))

    def random(self, size: int, by: str | None) -> dict[str, float]:
        ids = self.unlabelled

        def pick(rows: IntArray, count: int) -> list[str]:
            return shuffled([ids[row] for row in rows], self.seed)[:count]

        return by_stratum(self._strata(ids, by, size), size, pick)

    def uncertain(self, size: int, by: str | None) -> dict[str, float]:
        table = _rows_of(self.uncertainty, set(self.unlabelled) - self._reserved())
        ids, doubt = table["id"].combine_chunks(), np.zeros(len(table))
        for each in self.labels:
            is_open = [id not in each.values for id in ids.to_pylist()]
            doubt = np.maximum(doubt, table[each.target.name].fill_null(0).to_numpy() * is_open)

        def pick(rows: IntArray, count: int) -> list[str]:
            return most_uncertain(ids.take(rows), doubt[rows], count, self.reader.words)

        return by_stratum(self._strata(ids.to_pylist(), by, size), size, pick)

    def review(self, size: int, by: str | None) -> dict[str, float]:
        """Ties first. No test row is offered: to mend only the model's errors would flatter it."""
        known = {id for each in self.labels for id in (*each.values, *each.coded.ties)}
        table = _rows_of(self.predictions, known - self._listed_in("review"))
        if self.config.split.scheme == "holdout":
            split = read_parquet(self.study / paths.published(paths.SPLIT))
            tested = split.filter(pc.equal(split["part"], "test"))["id"].combine_chunks()
            table = table.filter(pc.invert(pc.is_in(table["id"], tested)))
        ids = table["id"].to_pylist()
        doubt = np.max([_doubt(each, table, ids) for each in self.labels], axis=0)
        if not (doubt > 0).any():
            raise UserError("The model doubts no label that is still to be reviewed.\nLabel more.")

        def pick(rows: IntArray, count: int) -> list[str]:
            return [doubted[row] for row in rows[highest_first(doubt[doubt > 0][rows], count)]]

        doubted = [id for id, each in zip(ids, doubt, strict=True) if each > 0]
        return by_stratum(self._strata(doubted, by, size), size, pick)

    def _listed_in(self, role: str) -> set[str]:
        sheets = (each for each in self.corpus.records.matched if each.role == role)
        return {id for each in sheets for id in each.documents if id}

    def _reserved(self) -> set[str]:
        parts = read_parts(self.corpus.records, self.config.split) or {}
        return {id for id, is_test in parts.items() if is_test}

    def _result(self, staged: Path, reader: Callable[[Target], Callable[..., object]]) -> pa.Table:
        """`reader` gives what reads a target's columns, to see that the table has them."""
        path = self.study / paths.published(staged)
        table = read_parquet(path) if path.exists() else pa.table({})
        try:
            for each in self.labels:
                reader(each.target)(table.slice(0, 1))
        except KeyError:
            raise UserError(
                "This round goes by the model, but the study has no predictions for its targets as "
                "they are now.\nRun it first. A first round is drawn with --method random."
            ) from None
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
    truth = labels.truth(ids)
    kind, is_tied = labels.target.type, np.isin(ids, labels.coded.ties)
    doubt = kind.label_issue_scores(*kind.read_columns(table), np.nan_to_num(truth))
    return np.where(is_tied, np.finfo(np.float32).max, doubt * is_known(truth))


def _notes(
    path: Path, drawn: int, size: int, method: Method, by: str | None, pool: _Pool
) -> list[str]:
    how = {
        "random": "drawn at random",
        "uncertain": "that the model is unsure of",
        "review": "whose labels the model doubts",
    }
    notes = [f"Wrote {path}: {counted(drawn, 'document')} {how[method]}."]
    notes += [f"Each group of {by} gave equally many, as far as it had them."] * bool(by)
    notes += ["There were no more to take."] * (drawn < size)
    if waiting := pool.in_rounds - pool.labelled:
        notes.append(f"Earlier rounds still have {counted(len(waiting), 'blank row')}.")
    for each in pool.labels:
        classes = listed(each.target.classes, 12)
        choice = f" with one of: {classes}" if classes else ""
        notes.append(f"Fill in the column {each.target.name}{choice}.")
    if method == "review":
        notes.append("What you write replaces the label that was given; a blank cell keeps it.")
    return [*notes, "Then save it under the same name, and run the study."]
