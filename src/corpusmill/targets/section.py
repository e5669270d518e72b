"""A target's section of the config."""

from typing import Self

from pydantic import Field, model_validator

from corpusmill.config.section import Section, refuse
from corpusmill.errors import suggest
from corpusmill.targets.registry import TARGET_TYPES, Kind


class TargetSection(Section):
    kind: Kind = "class"
    classes: list[str] | None = Field(None, min_length=2)
    metric: str | None = None

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.metric and self.metric not in TARGET_TYPES[self.kind].metrics:
            raise refuse(
                f'is "{self.metric}", which does not score a target of kind {self.kind}.\n'
                + suggest(self.metric, TARGET_TYPES[self.kind].metrics),
                "metric",
            )
        if self.classes and not TARGET_TYPES[self.kind].has_classes:
            raise refuse(
                f"does not go with kind {self.kind}.\nRemove it, or use ordinal.", "classes"
            )
        if self.classes and len({name.casefold() for name in self.classes}) < len(self.classes):
            raise refuse("names a class twice.\nList each class once.", "classes")
        return self
