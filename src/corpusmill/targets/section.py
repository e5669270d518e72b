"""A target's section of the config."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from corpusmill.config.section import Section, refuse
from corpusmill.errors import suggest
from corpusmill.io.sheets import fold
from corpusmill.targets.label_lists import NO_LABEL, SEPARATOR
from corpusmill.targets.multilabel import MultilabelTarget
from corpusmill.targets.registry import TARGET_TYPES, Kind
from corpusmill.targets.target_type import Rule


def _as_codebook(given: Any) -> Any:
    """A list in which some names have a description, as in `- for: Backs the bill`."""
    if not (isinstance(given, list) and any(isinstance(each, dict) for each in given)):
        return given
    entries = (each if isinstance(each, dict) else {str(each): None} for each in given)
    return {name: text for each in entries for name, text in each.items()}


class TargetSection(Section):
    kind: Kind = "class"
    # Their names, or a description of each by its name.
    classes: Annotated[
        Annotated[list[str] | dict[str, str | None], Field(min_length=2)] | None,
        BeforeValidator(_as_codebook, json_schema_input_type=Any),
    ] = None
    columns: list[str] | None = Field(None, min_length=2)
    combine: Rule = "majority"
    metric: str | None = None

    @property
    def class_names(self) -> list[str] | None:
        return list(self.classes or self.columns or ()) or None

    @property
    def codebook(self) -> dict[str, str]:
        """The description of each class that has one."""
        entries = self.classes.items() if isinstance(self.classes, dict) else ()
        return {name: text.strip() for name, text in entries if text}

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
        if self.combine not in (rules := TARGET_TYPES[self.kind].rules):
            raise refuse(
                f"is {self.combine}, which does not go with kind {self.kind}.\n"
                f"Use {' or '.join(rules)}.",
                "combine",
            )
        return self

    @model_validator(mode="after")
    def _names_its_classes_well(self) -> Self:
        names, key = self.class_names or [], "classes" if self.classes else "columns"
        is_multilabel = TARGET_TYPES[self.kind] is MultilabelTarget
        if len(set(map(fold, names))) < len(names):
            raise refuse("names a class twice.\nList each class once.", key)
        if self.columns and not is_multilabel:
            raise refuse(
                "gives a column for each label, so a document can have several.\n"
                "Add kind: multilabel.",
                "columns",
            )
        for name in (name for name in self.columns or () if fold(name) not in map(fold, names)):
            raise refuse(f"lacks {name}, which is one of the columns.\nAdd it.", "classes")
        if self.columns and len(names) > len(self.columns):
            raise refuse("has more names than there are columns.\nGive each a column.", "classes")
        for name in names if is_multilabel else ():
            if fold(name) == NO_LABEL or SEPARATOR in name:
                raise refuse(
                    f'has "{name}", but {SEPARATOR} parts labels, and {NO_LABEL} is what a '
                    "document gets if no label applies.\nLeave it out, or rename it.",
                    key,
                )
        return self
