"""The labelled documents, with all that the sheet says about how to split them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from corpusmill.config.sections import LabelOrigin, Splitting
from corpusmill.corpus.cells import Cells, is_missing, is_number
from corpusmill.corpus.records import MatchedSheet, Records, among
from corpusmill.corpus.rounds import round_number
from corpusmill.errors import UserError, listed
from corpusmill.io.sheets import fold
from corpusmill.targets.origins import Origins
from corpusmill.targets.target import Target, TargetLabels
from corpusmill.targets.target_type import Label

T = TypeVar("T")
FEWEST_LABELS = 4
_TRAIN = ("train", "training", "dev", "development", "val", "valid", "validation")
_IS_TEST = dict.fromkeys(_TRAIN, False) | dict.fromkeys(("test", "testing"), True)


@dataclass(frozen=True)
class Labels:
    """Every mapping is by document id, and leaves out the documents whose cell is blank."""

    ids: list[str]
    targets: list[Target]
    values: dict[str, dict[str, Label]]
    is_test: dict[str, bool] | None = None
    folds: dict[str, str] | None = None
    groups: dict[str, str] | None = None
    times: dict[str, float] | None = None
    # Of the documents whose origin is not unknown. One is chosen only if all its labels are.
    origins: dict[str, LabelOrigin] = field(default_factory=dict)
    # The round that each was labelled in, counted from 1.
    rounds: dict[str, int] = field(default_factory=dict)
    # By target, the labels that a review has since changed, as they were.
    revised: dict[str, dict[str, Label | None]] = field(default_factory=dict)

    def is_chosen(self, id: str) -> bool:
        return self.origins.get(id) == "chosen"

    def only(self, ids: Collection[str]) -> "Labels":
        order = sorted(ids)

        def part(values: dict[str, T] | None) -> dict[str, T] | None:
            return None if values is None else among(values, order)

        return Labels(
            order,
            self.targets,
            {name: among(own, order) for name, own in self.values.items()},
            *(part(self.is_test), part(self.folds), part(self.groups), part(self.times)),
            *(among(self.origins, order), among(self.rounds, order)),
            {name: among(own, order) for name, own in self.revised.items()},
        )


def gather_labels(
    targets: Sequence[TargetLabels], origins: Sequence[Origins], records: Records, split: Splitting
) -> Labels:
    ids = {id for labels in targets for id in labels.values}
    by_document, rounds = _joint_origins(ids, origins), _rounds(records)
    is_test = read_parts(records, split)
    if is_test is not None:
        # A round's rows train unless the user's split places them, and chosen rows always do.
        chosen = (id for id, origin in by_document.items() if origin == "chosen")
        is_test = dict.fromkeys(rounds, False) | is_test | dict.fromkeys(chosen, False)
        if ids and all(is_test.get(id, True) for id in ids):
            name = split.column or ""
            found = {cell for cells in records.cells(name) for cell in cells.distinct}
            raise UserError(
                f'{records.path_of(name)}: no labelled row has "train" in the column {name}, '
                f"which holds {listed(sorted(found), 6) or 'nothing'}.\n"
                "Write train or test in it, or remove split.column."
            )
        ids &= is_test.keys()

    def column(
        name: str | None, read: Callable[[Cells], Sequence[T | None]]
    ) -> dict[str, T] | None:
        return records.by_document(name, read) if name else None

    labels = Labels(
        ids=[],
        targets=[each.target for each in targets],
        values={each.target.name: each.values for each in targets},
        is_test=is_test,
        folds=column(split.fold_column, read_names),
        groups=column(split.group_column, read_names),
        times=column(split.time_column, _times),
        origins=by_document,
        rounds=rounds | _first_labelled_in_review(targets, records),
        revised={each.target.name: each.coded.revised for each in targets if each.coded.revised},
    ).only(ids)
    training = [id for id in labels.ids if not (is_test and is_test[id])]
    for key, values in (("fold_column", labels.folds), ("time_column", labels.times)):
        if values is not None and training:
            name = getattr(split, key)
            _check_filled(values, training, records.path_of(name), name, key)
    return labels


def _joint_origins(ids: Collection[str], origins: Sequence[Origins]) -> dict[str, LabelOrigin]:
    found: dict[str, LabelOrigin] = dict.fromkeys(ids, "chosen")
    by_target = [each.by_document() for each in origins]
    for wanted in ("unknown", "random"):
        found |= {
            id: origin for each in by_target for id, origin in each.items() if origin == wanted
        }
    return {id: origin for id, origin in found.items() if origin != "unknown"}


def _numbered(records: Records) -> Iterator[tuple[int, MatchedSheet]]:
    """The sheets of rounds/, the latest first. Those of one round have one number, from 1."""
    sheets = records.without("documents", "labels").matched
    rounds = groupby(sheets, lambda each: round_number(each.sheet.path) or each.sheet.path)
    return reversed([(number, each) for number, (_, own) in enumerate(rounds, 1) for each in own])


def _rounds(records: Records) -> dict[str, int]:
    drawn = ((number, each) for number, each in _numbered(records) if each.role == "round")
    return {id: number for number, each in drawn for id in each.documents if id}


def _first_labelled_in_review(targets: Sequence[TargetLabels], records: Records) -> dict[str, int]:
    """A settled tie joins the split with its review's round, and so moves no earlier row."""
    names = [each.target.name for each in targets]
    return {
        id: number
        for number, each in _numbered(records)
        if each.role == "review"
        for name in filter(each.sheet.has, names)
        for id, cell in zip(each.documents, each.sheet.column(name), strict=True)
        if id
        and cell
        and all(own.coded.revised.get(id, own.values.get(id)) is None for own in targets)
    }


def read_parts(records: Records, split: Splitting) -> dict[str, bool] | None:
    """Whether each document that the user's own split places is for testing."""
    return records.by_document(split.column, _parts) if split.column else None


def reserved_ids(records: Records, split: Splitting) -> list[str]:
    """The documents of the user's own test part, whether or not they have a label."""
    return sorted(id for id, is_test in (read_parts(records, split) or {}).items() if is_test)


def _parts(cells: Cells) -> list[bool | None]:
    return [_IS_TEST.get(cell.casefold()) for cell in cells.values]


def read_names(cells: Cells) -> list[str | None]:
    return [None if is_missing(cell) else fold(cell) for cell in cells.values]


def _times(cells: Cells) -> Sequence[float | None]:
    if sum(map(is_number, cells.distinct)) > len(cells.distinct) / 2:
        return cells.numbers()
    return [(moment - datetime.min).total_seconds() if moment else None for moment in cells.dates()]


def _check_filled(
    values: Mapping[str, object], ids: list[str], sheet: Path, name: str, key: str
) -> None:
    if without := [id for id in ids if id not in values]:
        raise UserError(
            f"{sheet}: the column {name} is blank for {listed(without)}.\n"
            f"Fill it in for every labelled row, or remove split.{key}."
        )
    if len({values[id] for id in ids}) < 2:
        raise UserError(
            f"{sheet}: the column {name} has only one value, so it cannot split the documents.\n"
            f"Name another in split.{key}, or remove that key."
        )
