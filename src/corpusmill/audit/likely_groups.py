"""Columns that look like a group, such as an author or a book, and go far to decide a label."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.corpus.cells import is_date, is_missing, is_number
from corpusmill.corpus.records import Records
from corpusmill.corpus.rounds import NOTE
from corpusmill.evaluation.alpha import Units
from corpusmill.io.sheets import fold
from corpusmill.targets.target import TargetLabels

_GROUP_NAME = re.compile(
    r"(^|[\W_])(author|book|chapter|cluster|domain|group|host|id|interview|participant|site|speaker"
    r"|subject|thread|user|writer)s?($|[\W_])"
)
_FEWEST_GROUPS = 5
_LEAST_ALPHA = 0.3
_LONGEST_NAME = 120
_CELLS_LOOKED_AT = 50


@dataclass(frozen=True)
class LikelyGroup:
    column: str
    target: str
    # Krippendorff's alpha of the labels within a group: 1 if the group decides the label.
    alpha: float
    values: dict[str, str]


def has_group_name(title: str) -> bool:
    return bool(_GROUP_NAME.search(title.casefold()))


def find_likely_groups(
    records: Records, targets: Sequence[TargetLabels], taken: Iterable[str]
) -> list[LikelyGroup]:
    """The most telling first. `taken` are columns that have another use."""
    barred = {
        fold(name)
        for name in (
            *taken,
            records.settings.coder_title,
            NOTE,
            *(each.id_column for each in records.matched),
        )
    }
    labelled = {id for each in targets for id in each.values}
    found = []
    for title in (title for title in records.titles if fold(title) not in barred):
        if values := _names(records, title, labelled):
            alphas = {each.target.name: _alpha(values, each) for each in targets}
            target = max(alphas, key=alphas.__getitem__)
            found += [LikelyGroup(title, target, alphas[target], values)] * bool(alphas[target])
    return sorted(found, key=lambda each: -each.alpha)


def _names(records: Records, title: str, labelled: Collection[str]) -> dict[str, str]:
    """Each labelled document's cell, if the cells are names, and not texts, dates or amounts."""
    values: dict[str, str] = {}
    for each in records.without("review").having(title):
        place = list(map(fold, each.sheet.header)).index(fold(title))
        rows = [row for row, id in enumerate(each.documents) if id in labelled]
        cells = each.sheet.columns[place].take(np.array(rows, dtype=int)).to_pylist()
        ids = (each.documents[row] for row in rows)
        values |= {id: cell for id, cell in zip(ids, cells, strict=True) if id and cell}
    distinct = list(dict.fromkeys(values.values()))
    first = distinct[:_CELLS_LOOKED_AT]
    if len(distinct) > 0.9 * len(values) or any(len(cell) > _LONGEST_NAME for cell in first):
        return {}
    are_codes = has_group_name(title) and all(map(str.isdigit, filter(is_number, first)))
    if 2 * sum(is_date(cell) or (is_number(cell) and not are_codes) for cell in first) > len(first):
        return {}
    names = {cell: fold(cell) for cell in distinct if not is_missing(cell)}
    return {id: names[cell] for id, cell in values.items() if cell in names}


def _alpha(values: dict[str, str], labels: TargetLabels) -> float:
    """0 unless many documents share a value, and their labels agree beyond chance."""
    sizes = Counter(values[id] for id in values.keys() & labels.values.keys())
    ids = sorted(id for id in values if id in labels.values and sizes[values[id]] > 1)
    groups, units = np.unique([values[id] for id in ids], return_inverse=True)
    kind = labels.target.type
    is_few = len(groups) < max(_FEWEST_GROUPS, 1.5 * len(kind.classes) * kind.is_exclusive)
    if is_few or 4 * len(ids) < len(labels.values):
        return 0
    alpha = Units.among(kind.coordinates(labels.truth(ids)), units).alpha()
    return alpha if alpha >= max(_LEAST_ALPHA, 4 / (len(ids) - len(groups)) ** 0.5) else 0
