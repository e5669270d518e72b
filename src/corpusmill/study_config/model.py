"""The config's top level, and the checks that span its sections."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, create_model, model_validator

from corpusmill.config.features import Features, none_for_auto
from corpusmill.config.section import OneOrMore, Scale, Section, as_list, refuse
from corpusmill.config.sections import (
    Clustering,
    Documents,
    Estimating,
    LabelSheets,
    Networking,
    Reducing,
    Sampling,
    Selecting,
    Splitting,
    Topics,
)
from corpusmill.features.registry import BLOCKS
from corpusmill.targets.registry import TARGET_TYPES
from corpusmill.targets.section import TargetSection

_NO_NETWORK = ", but the study has no links.\nAdd network: {edges: edges.csv}, or {edges: links}."


def _with_sections_of_blocks() -> type[Features]:
    names = Annotated[OneOrMore[Literal[*BLOCKS]], Field(min_length=1)]  # type: ignore[valid-type]
    use = Annotated[names | None, BeforeValidator(none_for_auto, json_schema_input_type=Any)]
    own: dict[str, Any] = {
        name: (block.section, block.section()) for name, block in BLOCKS.items() if block.section
    }
    return create_model("Features", __base__=Features, use=(use, None), **own)


if TYPE_CHECKING:
    AllFeatures = Features
else:
    AllFeatures = _with_sections_of_blocks()


def _models_by_name(given: Any) -> Any:
    """Bring a name, a list of names and mappings, or a mapping to one form."""
    if none_for_auto(given) is None:
        return None
    models: dict[Any, Any] = {}
    for item in as_list(given):
        models |= item if isinstance(item, dict) else {str(item): None}
    return {name: parameters or {} for name, parameters in models.items()}


def _as_section(given: Any) -> Any:
    return {"k": given} if isinstance(given, str | int) else given


class Config(Section):
    documents: Documents
    labels: LabelSheets = LabelSheets()
    targets: dict[str, TargetSection] = Field(default_factory=dict)
    effort: Literal["counts", "pretrained", "fine_tuned"] = "counts"
    features: AllFeatures = AllFeatures()
    split: Splitting = Splitting()
    sample: Sampling = Sampling()
    scaling: Scale = "auto"
    selection: Selecting = Selecting()
    reduction: Reducing | None = None
    network: Networking | None = None
    clustering: Clustering | None = None
    topics: Annotated[Topics | None, BeforeValidator(_as_section, json_schema_input_type=Any)] = (
        None
    )
    models: Annotated[
        Annotated[dict[str, dict[str, OneOrMore[Any]]], Field(min_length=1)] | None,
        BeforeValidator(_models_by_name, json_schema_input_type=Any),
    ] = None
    estimate: Estimating = Estimating()
    report: Literal["full", "brief"] = "full"
    note: str | None = None
    seed: int = Field(0, ge=0, lt=2**31)

    @property
    def sheet_columns(self) -> dict[tuple[str, ...], str]:
        """The columns that the config names outside `estimate`, by the key that names each."""
        named: dict[tuple[str, ...], str | None] = {
            **{("targets", name): name for name in self.targets},
            **{("features", "columns", name): name for name in self.features.columns},
            ("features", "url_column"): self.features.url_column,
            ("labels", "coder_column"): self.labels.coder_column,
            ("documents", "combine_by"): self.documents.combine_by,
            **{("split", key): value for key, value in self.split if key.endswith("column")},
        }
        return {key: name for key, name in named.items() if name}

    @property
    def finds_topics(self) -> bool:
        """A study that predicts nothing has them without asking."""
        is_descriptive = not self.targets and self.report == "full"
        return bool(self.topics) or (is_descriptive and "words" in (self.features.use or ["words"]))

    @property
    def label_columns(self) -> list[str]:
        """Every column that holds labels."""
        own = (name for target in self.targets.values() for name in target.columns or ())
        return [*self.targets, *own, *self.labels.coder_columns]

    def is_predicted_column(self, title: str) -> bool:
        """Whether predictions.csv has a column of that name, apart from the labels as given."""
        suffixes = [title[len(name) :] for name in self.targets if title.startswith(f"{name}_")]
        own = ("_predicted", "_confidence", "_low", "_high")
        return title == "id" or any(each in own for each in suffixes)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.network is None and "neighbours" in self.features.blocks:
            raise refuse(f"lists neighbours{_NO_NETWORK}", "features", "use")
        if self.network is None and self.sample.is_network:
            raise refuse(f"follows links{_NO_NETWORK}", "sample", "method")
        if self.network is None and "wvrn" in (self.models or ()):
            raise refuse(f"follows links{_NO_NETWORK}", "models", "wvrn")
        if self.network and self.documents.passages:
            raise refuse(
                "does not go with a network, whose links are between whole documents.\n"
                "Remove one of the two.",
                *("documents", "passages"),
            )
        if self.effort != "fine_tuned" and "fine_tuned" in self.features.blocks:
            raise refuse("lists fine_tuned.\nAdd effort: fine_tuned.", "features", "use")
        if self.effort == "fine_tuned" and self.models and "stack" not in self.models:
            raise refuse(
                "lacks the stack, which is where the fine-tuned encoder goes.\n"
                "Add stack to the list, leave out models, or lower effort.",
                "models",
            )
        if self.reduction and (counting := {"naive_bayes", "nbsvm"} & set(self.models or ())):
            raise refuse(
                "needs counts of terms, but reduction turns them into components.\n"
                "Remove reduction, or use svm or logistic.",
                *("models", min(counting)),
            )
        for name, target in self.targets.items() if self.sample.method == "balanced" else ():
            if not TARGET_TYPES[target.kind].is_exclusive:
                raise refuse(
                    f"is balanced, which needs one class for each document, but {name} is of kind "
                    f"{target.kind}.\nUse stratified.",
                    *("sample", "method"),
                )
        has_columns = any(target.columns for target in self.targets.values())
        if self.labels.coder_columns and (len(self.targets) != 1 or has_columns):
            raise refuse(
                "needs exactly one target, without columns of its own.\nGive each coder a row "
                "instead, with the coder's name in a column coder.",
                *("labels", "coder_columns"),
            )
        targets = {name.casefold() for name in self.label_columns}
        for column in self.features.columns:
            if column.casefold() in targets:
                raise refuse(
                    f"lists the target {column}, which would give the models the answer.\n"
                    "Remove it from the list.",
                    *("features", "columns"),
                )
        for name in filter(self.is_predicted_column, self.targets):
            raise refuse(
                "has the name of another column of predictions.csv.\nRename it in the sheet.",
                *("targets", name),
            )
        return self
