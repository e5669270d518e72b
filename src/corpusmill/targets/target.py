"""A target, and its labels."""

from dataclasses import dataclass, field, replace

from corpusmill.corpus.records import Records
from corpusmill.targets.registry import TARGET_TYPES, Kind
from corpusmill.targets.section import TargetSection
from corpusmill.targets.target_type import TargetType


@dataclass(frozen=True)
class Target:
    name: str
    kind: Kind
    metric: str
    # Empty for a number. A class is known by its position here.
    classes: list[str]

    @property
    def type(self) -> TargetType:
        return TARGET_TYPES[self.kind](self.name, self.metric, self.classes)


@dataclass(frozen=True)
class Coded:
    """How a target's labels came to be."""

    # The other spellings that were taken for a class, by the class.
    merged: dict[str, list[str]]
    # Every coder's label, for the documents that have several.
    codings: dict[str, list[float]]
    # The documents on which the coders are tied. They count as unlabelled.
    ties: list[str]
    # The labels that a review has since changed, as they were.
    revised: dict[str, float] = field(default_factory=dict)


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
    verdicts = {id: target.type.verdict(own) for id, own in several.items()}
    labels = {id: verdicts.get(id, codings[id][0]) for id in sorted(codings)}
    ties = [id for id, verdict in verdicts.items() if verdict is None]
    values = {id: label for id, label in labels.items() if label is not None}
    return TargetLabels(target, values, Coded(merged, several, ties))


def read_target(name: str, section: TargetSection, records: Records) -> TargetLabels:
    kind, records = TARGET_TYPES[section.kind], records.of_target(name)
    classes, codings, merged = kind.parse(name, section.classes, records)
    target = Target(name, section.kind, section.metric or kind.metrics[0], classes)
    labels = _settled(target, codings, merged)
    if (unreviewed := records.without("review")).having(name) == records.having(name):
        return labels
    before = _settled(target, kind.parse(name, classes, unreviewed).codings, {}).values
    revised = {id: label for id, label in before.items() if label != labels.values[id]}
    return replace(labels, coded=replace(labels.coded, revised=revised))
