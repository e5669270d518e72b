"""Reads a target's labels."""

import re
from dataclasses import dataclass
from statistics import median, median_high, median_low, multimode

from corpusmill.config.sections import METRICS, Kind, TargetSection
from corpusmill.corpus.cells import Cells, is_missing, is_number, spellings
from corpusmill.corpus.numerals import first_number, read_number
from corpusmill.corpus.records import Records
from corpusmill.corpus.sheets import fold
from corpusmill.errors import UserError, listed

MOST_CLASSES = 200


@dataclass(frozen=True)
class Target:
    name: str
    kind: Kind
    metric: str
    # Empty for a number. A class is known by its position here.
    classes: list[str]


@dataclass(frozen=True)
class Coded:
    """How a target's labels came to be."""

    # The other spellings that were taken for a class, by the class.
    merged: dict[str, list[str]]
    # Every coder's label, for the documents that have several.
    codings: dict[str, list[float]]
    # The documents on which the coders are tied. They count as unlabelled.
    ties: list[str]


@dataclass(frozen=True)
class TargetLabels:
    target: Target
    # A number, or a class's position, by document.
    values: dict[str, float]
    coded: Coded


def _settled(
    target: Target, codings: dict[str, list[float]], merged: dict[str, list[str]]
) -> TargetLabels:
    several = {id: own for id, own in sorted(codings.items()) if len(own) > 1}
    verdicts = {id: _verdict(own, target.kind) for id, own in several.items()}
    labels = {id: verdicts.get(id, codings[id][0]) for id in sorted(codings)}
    ties = [id for id, verdict in verdicts.items() if verdict is None]
    values = {id: label for id, label in labels.items() if label is not None}
    return TargetLabels(target, values, Coded(merged, several, ties))


def _verdict(labels: list[float], kind: Kind) -> float | None:
    """The coders' commonest class, or their median. None for a tie."""
    if kind == "number":
        return median(labels)
    winners = (
        multimode(labels) if kind == "class" else list({median_low(labels), median_high(labels)})
    )
    return winners[0] if len(winners) == 1 else None


def read_target(name: str, section: TargetSection, records: Records) -> TargetLabels:
    metric = section.metric or METRICS[section.kind][0]
    if section.kind == "number":
        return _settled(
            Target(name, "number", metric, []), records.by_coder(name, Cells.numbers), {}
        )

    allowed = {fold(each) for each in section.classes or ()}

    def is_label(cell: str) -> bool:
        blank = is_missing(cell) if section.kind == "ordinal" else not cell
        return fold(cell) in allowed or not blank

    columns = records.cells(name)
    spelled = spellings(cell for cells in columns for cell in cells.values if is_label(cell))
    classes = section.classes or _found_classes(name, section.kind, spelled)
    positions = {fold(each): float(position) for position, each in enumerate(classes)}
    if section.kind == "ordinal":
        positions = _same_numbers(spelled, positions) | positions

    def read(cells: Cells) -> list[float | None]:
        found = {cell: positions.get(fold(cell)) for cell in dict.fromkeys(cells.values)}
        for cell, position in found.items():
            if position is None and is_label(cell):
                raise cells.mistake(
                    cell,
                    f"but the config allows {listed(classes, 20)}.\n"
                    f"Correct the cell, or add the value to targets.{name}.classes.",
                )
        return [found[cell] for cell in cells.values]

    codings = records.by_coder(name, read)
    merged: dict[str, list[str]] = {}
    for folded, ways in spelled.items():
        chosen = classes[int(positions[folded])]
        if others := [way for way in ways if way != chosen]:
            merged.setdefault(chosen, []).extend(others)
    return _settled(Target(name, section.kind, metric, classes), codings, merged)


def _found_classes(name: str, kind: Kind, spelled: dict[str, list[str]]) -> list[str]:
    names = [ways[0] for ways in spelled.values()]
    if len(names) > MOST_CLASSES:
        raise UserError(
            f"The target {name} has {len(names):,} different values ({listed(names)}), and the "
            f"limit is {MOST_CLASSES} classes.\nIf it is a quantity, set targets.{name}.kind to "
            "number. Otherwise merge the rare classes."
        )
    if kind == "class":
        return sorted(names, key=natural_order)
    if not all(map(is_number, names)):
        raise UserError(
            f"The target {name} is ordinal, but its values ({listed(names, 8)}) are not all "
            f"numbers, so their order is unknown.\n"
            f"List them from lowest to highest in targets.{name}.classes."
        )
    by_value = {first_number(each) or 0.0: each for each in reversed(names)}
    return [by_value[value] for value in sorted(by_value)]


def natural_order(name: str) -> list[str | int]:
    pieces = re.split(r"(\d+)", name.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def _same_numbers(spelled: dict[str, list[str]], positions: dict[str, float]) -> dict[str, float]:
    """On a scale, 3.0 is the class 3: pandas writes it so in a column that has blanks."""

    def value(text: str) -> float | None:
        return read_number(text.replace(",", "."), "point")

    by_value = {value(name): place for name, place in positions.items() if value(name) is not None}
    return {name: by_value[value(name)] for name in spelled if value(name) in by_value}
