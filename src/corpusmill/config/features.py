"""The `features` section."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from corpusmill.config.declared import Declared
from corpusmill.config.section import OneOrMore, Section, refuse

S = TypeVar("S", bound=Section)
Weighting = Literal["tfidf", "tfidf_log2", "binary", "count", "frequency"]


def _whole_above_one(value: float) -> float:
    if value > 1 and not value.is_integer():
        raise refuse(f"is {value}.\nGive a whole number, or a share below 1.")
    return value


CountOrShare = Annotated[float, Field(gt=0), AfterValidator(_whole_above_one)]


def none_for_auto(value: Any) -> Any:
    return None if value in ("auto", ["auto"]) else value


class Pruning(Section):
    """Which of a block's terms are kept, and how they are weighted. Learned fold by fold."""

    weighting: Weighting = "tfidf"
    min_documents: CountOrShare = 2
    max_documents: CountOrShare = 1.0
    min_count: PositiveInt = 1
    max_count: PositiveInt | None = None
    max_terms: PositiveInt | None = None

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        same_unit = (self.min_documents < 1) == (self.max_documents <= 1)
        if same_unit and self.min_documents > self.max_documents:
            raise refuse("is below min_documents, so no term is left.\nRaise it.", "max_documents")
        if self.max_count and self.min_count > self.max_count:
            raise refuse("is below min_count, so no term is left.\nRaise it.", "max_count")
        return self


class Features(Section):
    """The keys that several parts of the study read. `study_config` adds each block's section."""

    use: list[str] | None = None
    preset: str | None = None
    declared: dict[str, Declared] = Field(default_factory=dict)
    columns: OneOrMore[str] = Field(default_factory=list)
    dictionaries: OneOrMore[str] = Field(default_factory=list)
    url_column: str | None = None

    @property
    def blocks(self) -> list[str]:
        return list(self.use or ())

    def section(self, kind: type[S]) -> S:
        """A block's own section."""
        return next(value for _, value in self if type(value) is kind)

    @model_validator(mode="after")
    def _uses_what_exists(self) -> Self:
        if "declared" in (self.use or ()) and not (self.declared or self.preset):
            raise refuse("lists declared, but none is declared.\nAdd features.declared.", "use")
        if "columns" in (self.use or ()) and not self.columns:
            raise refuse("lists columns, but none is named.\nAdd features.columns.", "use")
        if "dictionaries" in (self.use or ()) and not self.dictionaries:
            raise refuse("lists dictionaries, but names none.\nAdd features.dictionaries.", "use")
        if "url" in (self.use or ()) and not self.url_column:
            raise refuse("lists url, but no column holds it.\nAdd features.url_column.", "use")
        return self
