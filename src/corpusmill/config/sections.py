"""The config's sections, with every default."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from corpusmill.config.features import CountOrShare, none_for_auto
from corpusmill.config.section import Decimal, OneOrMore, Section, refuse

# How a label's document came to be labelled.
LabelOrigin = Literal["unknown", "random", "chosen"]


def _known_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise refuse(
            f'is "{name}", which is no known encoding.\nGive one such as windows-1252, '
            "windows-1250, mac-roman or shift_jis."
        ) from None
    return name


def _valid_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise refuse(
            f'has "{pattern}", which is not a valid regular expression: {error.msg}.\n'
            "Put a backslash before a bracket, * or ? that stands for itself."
        ) from None
    return pattern


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class Documents(Section):
    path: str
    id_column: str = "id"
    text_column: str = "text"
    worksheet: str | None = None
    encoding: Encoding | None = None
    name_pattern: Pattern | None = None
    content: Literal["all", "main"] = "all"
    keep: str | None = None
    drop: str | None = None
    drop_pattern: OneOrMore[Pattern] = Field(default_factory=list)
    combine_by: str | None = None
    passages: Annotated[int, Field(ge=20)] | None = None

    @model_validator(mode="after")
    def _names_a_column(self) -> Self:
        if self.name_pattern and not re.compile(self.name_pattern).groupindex:
            raise refuse(
                "has no named group, so it gives no column.\n"
                "Name each part, as in '(?P<year>\\d{4})_(?P<author>[a-z]+)'.",
                "name_pattern",
            )
        return self


class LabelSheets(Section):
    path: OneOrMore[str] = Field(default_factory=list)
    id_column: str = "id"
    worksheet: str | None = None
    encoding: Encoding | None = None
    coder_column: str | None = None
    coder_columns: list[str] = Field(default_factory=list)
    sampling: LabelOrigin = "unknown"
    decimal: Decimal | None = None
    dates: Literal["day_first", "month_first"] | None = None

    @property
    def coder_title(self) -> str:
        """The column that names each row's coder, in any sheet that has it."""
        return self.coder_column or "coder"


class Splitting(Section):
    scheme: Literal["holdout", "cross_validation"] = "holdout"
    test_size: float = Field(0.25, ge=0, lt=1)
    folds: int = Field(5, ge=2)
    column: str | None = None
    fold_column: str | None = None
    group_column: str | None = None
    time_column: str | None = None

    @model_validator(mode="after")
    def _has_one_test_part(self) -> Self:
        if self.column and self.scheme == "cross_validation":
            raise refuse(
                "sets one test part, but cross_validation tests every document.\n"
                "Remove one of the two. For folds of your own, use split.fold_column.",
                "column",
            )
        if self.time_column and (self.column or self.scheme != "holdout" or not self.test_size):
            raise refuse(
                "tests on the latest documents, which needs a holdout split of its own.\n"
                "Remove it, or else remove split.column, split.scheme and a test_size of 0.",
                "time_column",
            )
        return self


class Sampling(Section):
    method: (
        Literal["random", "stratified", "balanced", "components", "neighbours", "hops"] | None
    ) = None
    size: CountOrShare | None = None
    seeds: PositiveInt | Annotated[list[str], Field(min_length=1)] | None = None
    hops: PositiveInt = 2

    @property
    def is_network(self) -> bool:
        return self.method in ("components", "neighbours", "hops")

    @model_validator(mode="after")
    def _has_what_its_method_needs(self) -> Self:
        if self.method is None and (self.size or self.seeds):
            raise refuse("has no method.\nAdd one, such as method: stratified.")
        if self.method in ("random", "stratified") and not self.size:
            raise refuse("has no size.\nAdd size: a number of documents, or a share below 1.")
        if self.is_network and not self.seeds:
            raise refuse("has no seeds.\nAdd seeds: a list of ids, or how many to draw.")
        if self.seeds if not self.is_network else self.size:
            key = "size" if self.is_network else "seeds"
            raise refuse(f"does not go with the method {self.method}.\nRemove it.", key)
        return self


class Reducing(Section):
    method: Literal["svd", "pca"] = "svd"
    components: PositiveInt = 100


class Networking(Section):
    edges: str
    relation: Literal["auto", "direct", "cocitation"] = "auto"


class Clustering(Section):
    k: Annotated[
        Annotated[int, Field(ge=2)] | None,
        BeforeValidator(none_for_auto, json_schema_input_type=Any),
    ] = None


class Topics(Section):
    k: Annotated[
        Annotated[int, Field(ge=2, le=100)] | None,
        BeforeValidator(none_for_auto, json_schema_input_type=Any),
    ] = None


class Selecting(Section):
    method: Literal[
        "auto", "none", "frequency", "chi2", "mutual_information", "correlation", "lasso"
    ] = "auto"
    k: OneOrMore[PositiveInt] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_method(self) -> Self:
        if self.k and self.method == "none":
            raise refuse("has no effect with method none.\nRemove it, or name a method.", "k")
        return self


class Estimating(Section):
    by: OneOrMore[str] = Field(default_factory=list)
    regress: OneOrMore[str] = Field(default_factory=list)
    cluster: str | None = None

    @model_validator(mode="after")
    def _has_a_regression_to_cluster(self) -> Self:
        if self.cluster and not self.regress:
            raise refuse(
                "is for the standard errors of regressions, but there is none.\n"
                "Add regress, as in regress: [party + year], or remove this key.",
                "cluster",
            )
        return self
