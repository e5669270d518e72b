"""Makes one label of those that several coders gave a document."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpusmill.arrays import BoolArray, FloatArray, IntArray
from corpusmill.corpus.cells import natural_order
from corpusmill.corpus.records import Records
from corpusmill.corpus.rounds import NOTE
from corpusmill.targets.calibration import softmax
from corpusmill.targets.target_type import Label, Rule, TargetType

# Each coder's label, by document and coder.
Codings = dict[str, dict[str, Label]]

_MOST_STEPS, _TOLERANCE = 200, 1e-5
# A coder's error rates start from those of all coders, which count as so many documents a class.
_COMMON_SAY = 5


class Note(NamedTuple):
    id: str
    coder: str
    text: str


def read_notes(records: Records) -> list[Note]:
    """What coders wrote on their coding pages."""
    notes, title = set[Note](), records.settings.coder_title
    for each in records.having(NOTE):
        coders = each.sheet.column(title) if each.sheet.has(title) else repeat("")
        rows = zip(each.documents, coders, each.sheet.column(NOTE), strict=False)
        notes.update(Note(id, coder, text) for id, coder, text in rows if id and text)
    return sorted(notes)


@dataclass(frozen=True)
class CodingTable:
    """Codings as arrays, with a row for each document and coder."""

    names: list[str]
    # The row's document and its coder, numbered from 0.
    units: IntArray
    coders: IntArray
    truth: FloatArray

    @classmethod
    def of(cls, codings: Codings, kind: TargetType) -> "CodingTable":
        names = sorted({name for own in codings.values() for name in own})
        names.sort(key=natural_order)
        places = {name: place for place, name in enumerate(names)}
        return cls(
            names,
            np.repeat(np.arange(len(codings)), list(map(len, codings.values()))),
            np.array([places[name] for own in codings.values() for name in own], dtype=int),
            kind.as_truth([label for own in codings.values() for label in own.values()]),
        )


def as_text(kind: TargetType, codings: Mapping[str, Label]) -> str:
    """One document's labels for a person to read, as in "for (ana); against (ben, cem)"."""
    by_label: dict[Label, list[str]] = {}
    for coder, label in codings.items():
        by_label.setdefault(label, []).append(coder or "unnamed")
    labels = kind.as_labels(kind.as_truth(list(by_label))).to_pylist()
    both = zip(labels, by_label.values(), strict=True)
    return "; ".join(f"{label} ({', '.join(coders)})" for label, coders in both)


def combine(
    kind: TargetType, rule: Rule, codings: Codings, reserved: Collection[str]
) -> dict[str, Label | None]:
    """None for a tie. Nothing is learned about coders from the `reserved` documents."""
    if rule == "majority" or not codings or len(kind.classes) < 2:
        return {id: kind.verdict(list(own.values())) for id, own in codings.items()}
    table = CodingTable.of(codings, kind)
    answers = table.truth.reshape(len(table.units), -1).astype(int)
    if rule == "any":
        found = np.maximum.reduceat(answers, np.searchsorted(table.units, np.arange(len(codings))))
    else:
        barred, size = set(reserved), len(kind.classes) if kind.is_exclusive else 2
        may_teach = np.array([id not in barred for id in codings])
        found = np.column_stack(
            [_likeliest(dawid_skene(table, each, size, may_teach)) for each in answers.T]
        )

    def label(row: IntArray) -> Label | None:
        if (row < 0).any():
            return None
        return float(row[0]) if kind.is_exclusive else tuple(np.flatnonzero(row).tolist())

    return dict(zip(codings, map(label, found), strict=True))


def dawid_skene(
    table: CodingTable, answers: IntArray, n_classes: int, may_teach: BoolArray
) -> FloatArray:
    """Each document's probability of each class, given every coder's own error rates.

    The rates are estimated by EM, starting from the shares of the votes (Dawid and Skene, 1979).
    """
    cells = (table.units, table.coders * n_classes + answers)
    shape = (len(may_teach), len(table.names) * n_classes)
    given = sparse.csr_array((np.ones(len(answers)), cells), shape=shape)
    votes = given @ np.tile(np.eye(n_classes), (len(table.names), 1))
    teaching, beliefs = given[may_teach], (votes / votes.sum(axis=1, keepdims=True))[may_teach]

    def posterior(rows: sparse.csr_array) -> FloatArray:
        # By coder, answer and true class. Coders are taken to do better than chance.
        counts = (teaching.T @ beliefs).reshape(-1, n_classes, n_classes)
        common = counts.sum(axis=0) + np.eye(n_classes) + 1 / n_classes
        counts += _COMMON_SAY * common / common.sum(axis=0)
        rates = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(-1, n_classes)
        return softmax(rows @ rates + np.log(beliefs.sum(axis=0) + 1))

    for _ in range(_MOST_STEPS if may_teach.any() else 0):
        before, beliefs = beliefs, posterior(teaching)
        if np.abs(beliefs - before).max() < _TOLERANCE:
            break
    # No class is chosen that none of the document's coders gave.
    found = posterior(given) * (votes > 0) + 1e-300 * votes
    return found / found.sum(axis=1, keepdims=True)


def _likeliest(probabilities: FloatArray) -> IntArray:
    """-1 where two classes are tied."""
    second, first = np.sort(probabilities)[:, -2:].T
    return np.where(first - second > 1e-6, probabilities.argmax(axis=1), -1)
