"""The config's sections, with every default."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from corpusmill.config.features import CountOrShare, Features, none_for_auto
from corpusmill.config.section import Decimal, OneOrMore, Scale, Section, as_list, refuse
from corpusmill.errors import suggest

Kind = Literal["class", "ordinal", "number"]
# The first of each kind is its default.
METRICS: dict[Kind, tuple[str, ...]] = {
    "class": ("macro_f1", "accuracy", "weighted_f1", "mcc", "roc_auc"),
    "ordinal": (
        *("quadratic_kappa", "mae", "rmse", "spearman_r"),
        *("accuracy", "macro_f1", "weighted_f1", "mcc"),
    ),
    "number": ("mae", "rmse", "pearson_r", "spearman_r", "r2"),
}


_NO_NETWORK = ", but the study has no links.\nAdd network: {edges: edges.csv}, or {edges: links}."


class Documents(Section):
    path: str
    id_column: str = "id"
    text_column: str = "text"
    keep: str | None = None
    drop: str | None = None
    combine_by: str | None = None


class LabelSheets(Section):
    path: OneOrMore[str] = Field(min_length=1)
    id_column: str = "id"
    coder_column: str | None = None
    sampling: Literal["unknown", "random"] = "unknown"
    decimal: Decimal | None = None
    dates: Literal["day_first", "month_first"] | None = None


class TargetSection(Section):
    kind: Kind = "class"
    classes: list[str] | None = Field(None, min_length=2)
    metric: str | None = None

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.metric and self.metric not in METRICS[self.kind]:
            raise refuse(
                f'is "{self.metric}", which does not score a target of kind {self.kind}.\n'
                + suggest(self.metric, METRICS[self.kind]),
                "metric",
            )
        if self.classes and self.kind == "number":
            raise refuse("does not go with kind number.\nRemove it, or use ordinal.", "classes")
        if self.classes and len({name.casefold() for name in self.classes}) < len(self.classes):
            raise refuse("names a class twice.\nList each class once.", "classes")
        return self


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


def _models_by_name(given: Any) -> Any:
    """Bring a name, a list of names and mappings, or a mapping to one form."""
    if none_for_auto(given) is None:
        return None
    models: dict[Any, Any] = {}
    for item in as_list(given):
        models |= item if isinstance(item, dict) else {str(item): None}
    return {name: parameters or {} for name, parameters in models.items()}


class Config(Section):
    documents: Documents
    labels: LabelSheets | None = None
    targets: dict[str, TargetSection] = Field(default_factory=dict)
    features: Features = Features()
    split: Splitting = Splitting()
    sample: Sampling = Sampling()
    scaling: Scale = "auto"
    selection: Selecting = Selecting()
    reduction: Reducing | None = None
    network: Networking | None = None
    clustering: Clustering | None = None
    models: Annotated[
        Annotated[dict[str, dict[str, OneOrMore[Any]]], Field(min_length=1)] | None,
        BeforeValidator(_models_by_name, json_schema_input_type=Any),
    ] = None
    report: Literal["full", "brief"] = "full"
    note: str | None = None
    seed: int = Field(0, ge=0, lt=2**31)

    @property
    def sheet_columns(self) -> dict[tuple[str, ...], str]:
        """Every column of the label sheet that the config names, by the key that names it."""
        named: dict[tuple[str, ...], str | None] = {
            **{("targets", name): name for name in self.targets},
            **{("features", "columns", name): name for name in self.features.columns},
            ("features", "url_column"): self.features.url_column,
            ("labels", "coder_column"): self.labels.coder_column if self.labels else None,
            ("documents", "combine_by"): self.documents.combine_by,
            **{("split", key): value for key, value in self.split if key.endswith("column")},
        }
        return {key: name for key, name in named.items() if name}

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.labels is None and self.sheet_columns:
            raise refuse(
                "names a column, but there is no label sheet.\nAdd labels: {path: labels.csv}.",
                *next(iter(self.sheet_columns)),
            )
        if self.network is None and "neighbours" in self.features.blocks:
            raise refuse(f"lists neighbours{_NO_NETWORK}", "features", "use")
        if self.network is None and self.sample.is_network:
            raise refuse(f"follows links{_NO_NETWORK}", "sample", "method")
        if self.network is None and "wvrn" in (self.models or ()):
            raise refuse(f"follows links{_NO_NETWORK}", "models", "wvrn")
        if self.reduction and (counting := {"naive_bayes", "nbsvm"} & set(self.models or ())):
            raise refuse(
                "needs counts of terms, but reduction turns them into components.\n"
                "Remove reduction, or use svm or logistic.",
                *("models", min(counting)),
            )
        numbers = [name for name, target in self.targets.items() if target.kind == "number"]
        if self.sample.method == "balanced" and numbers:
            raise refuse(
                f"is balanced, which needs classes, but {numbers[0]} is a number.\nUse stratified.",
                *("sample", "method"),
            )
        targets = {name.casefold() for name in self.targets}
        for column in self.features.columns:
            if column.casefold() in targets:
                raise refuse(
                    f"lists the target {column}, which would give the models the answer.\n"
                    "Remove it from the list.",
                    *("features", "columns"),
                )
        taken = {"id"} | {
            f"{name}_{suffix}"
            for name in self.targets
            for suffix in ("predicted", "confidence", "low", "high")
        }
        for name in sorted(taken & self.targets.keys()):
            raise refuse(
                "has the name of another column of predictions.csv.\nRename it in the sheet.",
                *("targets", name),
            )
        return self
