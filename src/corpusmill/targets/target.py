"""A target, and its labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from corpusmill.arrays import FloatArray
from corpusmill.corpus.cells import natural_order
from corpusmill.corpus.records import Records
from corpusmill.targets.coders import Codings, combine
from corpusmill.targets.registry import TARGET_TYPES, Kind
from corpusmill.targets.section import TargetSection
from corpusmill.targets.target_type import Label, TargetType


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
    # All who gave a label. "" stands for the rows that name no coder.
    coders: list[str]
    # Each coder's own label, for the documents that have several.
    codings: Codings
    # The documents on which the coders are tied. No model learns from them, or is tested on them.
    ties: list[str]
    # The labels that a review has since changed, as they were. None stands for a tie.
    revised: dict[str, Label | None]


@dataclass(frozen=True)
class TargetLabels:
    target: Target
    values: dict[str, Label]
    coded: Coded

    @property
    def coded_ids(self) -> set[str]:
        """The documents that have a label, or on which the coders are tied."""
        return {*self.values, *self.coded.ties}

    def truth(self, ids: Sequence[str]) -> FloatArray:
        return self.target.type.as_truth([self.values.get(id) for id in ids])


def read_target(
    name: str, section: TargetSection, records: Records, reserved: Collection[str] = ()
) -> TargetLabels:
    """`reserved` is the user's own test part, which has no say in how coders are weighed."""
    kind, records = TARGET_TYPES[section.kind], records.of_target(name)
    classes, read, merged = kind.parse(name, section.class_names, records.cells(name))
    target = Target(name, section.kind, section.metric or kind.metrics[0], classes)
    codings, reviewed = records.by_coder(name, read), records.reviewed(name, read)
    several = {id: own for id, own in sorted(codings.items()) if len(own) > 1}
    verdicts: dict[str, Label | None] = {
        id: each for id, own in codings.items() for each in own.values()
    }
    verdicts |= combine(target.type, section.combine, several, reserved)
    labels = dict(sorted((verdicts | reviewed).items()))
    coded = Coded(
        merged,
        sorted({coder for own in codings.values() for coder in own}, key=natural_order),
        several,
        ties=[id for id, label in labels.items() if label is None],
        revised={
            id: verdicts.get(id) for id in sorted(reviewed) if verdicts.get(id) != reviewed[id]
        },
    )
    return TargetLabels(target, {id: own for id, own in labels.items() if own is not None}, coded)
