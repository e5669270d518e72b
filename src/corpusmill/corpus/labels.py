"""The labelled documents, with all that the sheet says about how to split them."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpusmill.config.sections import Splitting
from corpusmill.corpus.cells import Cells, is_missing
from corpusmill.corpus.records import Records
from corpusmill.corpus.sheets import fold
from corpusmill.corpus.targets import Target, TargetLabels
from corpusmill.errors import UserError, listed

_TRAIN = ("train", "training", "dev", "development", "val", "valid", "validation")
_IS_TEST = dict.fromkeys(_TRAIN, False) | dict.fromkeys(("test", "testing"), True)


@dataclass(frozen=True)
class Labels:
    """Every mapping is by document id, and leaves out the documents whose cell is blank."""

    ids: list[str]
    targets: list[Target]
    values: dict[str, dict[str, float]]
    is_test: dict[str, bool] | None = None
    folds: dict[str, str] | None = None
    groups: dict[str, str] | None = None


def gather_labels(targets: Sequence[TargetLabels], records: Records, split: Splitting) -> Labels:
    ids = {id for labels in targets for id in labels.values}
    is_test = records.by_document(split.column, _parts) if split.column else None
    if is_test is not None:
        ids &= is_test.keys()
        if all(is_test[id] for id in ids):
            found = {cell for cells in records.cells(split.column or "") for cell in cells.distinct}
            raise UserError(
                f'{records.sheets[0].path}: no labelled row has "train" in the column '
                f"{split.column}, which holds {listed(sorted(found), 6) or 'nothing'}.\n"
                "Write train or test in it, or remove split.column."
            )
    order = sorted(ids)

    def column(name: str | None) -> dict[str, str] | None:
        if name is None:
            return None
        values = records.by_document(name, _names)
        return {id: values[id] for id in order if id in values}

    folds = column(split.fold_column)
    if folds is not None:
        training = [id for id in order if not (is_test and is_test[id])]
        _check_folds(folds, training, f"{records.sheets[0].path}: the column {split.fold_column}")
    return Labels(
        ids=order,
        targets=[labels.target for labels in targets],
        values={
            labels.target.name: {id: labels.values[id] for id in order if id in labels.values}
            for labels in targets
        },
        is_test=None if is_test is None else {id: is_test[id] for id in order},
        folds=folds,
        groups=column(split.group_column),
    )


def _parts(cells: Cells) -> list[bool | None]:
    return [_IS_TEST.get(cell.casefold()) for cell in cells.values]


def _names(cells: Cells) -> list[str | None]:
    return [None if is_missing(cell) else fold(cell) for cell in cells.values]


def _check_folds(folds: dict[str, str], training: list[str], place: str) -> None:
    if without := [id for id in training if id not in folds]:
        raise UserError(
            f"{place} gives no fold for {listed(without)}.\n"
            "Fill it in for every labelled row, or remove split.fold_column."
        )
    if len({folds[id] for id in training}) < 2:
        raise UserError(
            f"{place} has only one fold.\nUse two or more, or remove split.fold_column."
        )
