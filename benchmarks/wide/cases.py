"""The studies of the wide table. Each differs in one thing from an SVM on words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.wide.corpus import N_TARGETS
from benchmarks.wide.plain_features import ENCODER, SELECTORS
from benchmarks.wide.writers import WRITERS
from corpusmill.features.registry import BLOCKS
from corpusmill.models.registry import LEARNERS, MODELS

_CLASSES = {"two": "2 classes", "twenty": "20 classes"}
_SIZE, _SMALLER = 1000, 100
_ENCODER = {"embeddings": {"model": ENCODER}}
_NETWORK = {"network": {"edges": "edges.csv", "relation": "direct"}}
# Both sides try the same values. The ensembles are smaller than by default.
_GRIDS: dict[str, dict[str, list[Any]]] = {
    "baseline": {},
    "naive_bayes": {"alpha": [1, 0.1, 0.01]},
    "wvrn": {},
    "lasso": {"alpha": [0.003, 0.001, 0.0003]},
    "elastic_net": {"alpha": [0.003, 0.001, 0.0003], "l1_ratio": [0.5]},
    "ridge": {"alpha": [3, 1, 0.3]},
    "logistic": {"C": [1, 10, 100]},
    "svm": {"C": [0.1, 1, 10]},
    "nbsvm": {"C": [0.01, 0.1, 1]},
    "tree": {"max_depth": [2, 4, 8]},
    "knn": {"n_neighbors": [25, 9, 3]},
    "kernel": {"alpha": [1, 0.3]},
    "forest": {"n_estimators": [20]},
    "boosting": {"max_iter": [10], "max_depth": [3]},
    "stack": {},
}
_OF_BLOCKS: dict[str, dict[str, Any]] = {
    "declared": {"declared": {each: {"count": each} for each in SELECTORS}},
    "dictionaries": {"dictionaries": ["terms.txt"]},
    "columns": {"columns": ["party"]},
    "url": {"url_column": "url"},
    "embeddings": _ENCODER,
}


@dataclass(frozen=True)
class Case:
    name: str
    sections: dict[str, Any] = field(default_factory=dict)
    # Of the small input. The large one has ten times as many documents.
    size: int = _SIZE

    @property
    def config(self) -> dict[str, Any]:
        return {
            "documents": {"path": "labels.csv"},
            "labels": {"path": "labels.csv"},
            "targets": {"two": {}},
            "features": {"use": ["words"]},
            "split": {"folds": 3},
            "models": _model("svm", C=[1]),
            "report": "brief",
        } | self.sections


def _model(name: str, **grid: list[Any]) -> dict[str, Any]:
    is_weighted = name in LEARNERS and "class_weight" in LEARNERS[name].parameters
    return {name: (grid or _GRIDS[name]) | ({"class_weight": "none"} if is_weighted else {})}


def models() -> Iterator[Case]:
    for name in MODELS:
        sections, size = {"models": _model(name)}, _SIZE
        if name == "kernel":
            sections |= {"features": {"use": ["embeddings"], **_ENCODER}}
            size = _SMALLER
        sections |= _NETWORK if name == "wvrn" else {}
        if name in LEARNERS and "classes" not in LEARNERS[name].forms:
            yield Case(f"`{name}`, a number", sections | {"targets": {"year": {"kind": "number"}}})
            continue
        for target, title in _CLASSES.items():
            yield Case(f"`{name}`, {title}", sections | {"targets": {target: {}}}, size)


def targets() -> Iterator[Case]:
    yield Case("1 target")
    many: dict[str, Any] = {f"target{number}": {} for number in range(N_TARGETS)}
    yield Case(f"{N_TARGETS} targets", {"targets": many})
    yield Case("An ordinal", {"targets": {"year": {"kind": "ordinal"}}})
    several = {"several": {"kind": "multilabel"}}
    yield Case("Several labels", {"targets": several, "models": _model("ridge", alpha=[1])})
    yield Case("No target, 10 topics", {"targets": {}, "topics": 10})
    yield Case("No target, 10 clusters", {"targets": {}, "clustering": {"k": 10}})


def selection() -> Iterator[Case]:
    for method in ("frequency", "chi2", "mutual_information", "correlation", "lasso"):
        for target, title in _CLASSES.items():
            if (method, target) != ("correlation", "twenty"):  # which is refused
                sections = {"targets": {target: {}}, "selection": {"method": method, "k": 1000}}
                # scikit-learn takes minutes for the information in the terms of 10,000 texts.
                size = _SMALLER if method == "mutual_information" else _SIZE
                yield Case(f"`{method}`, {title}", sections, size)
    for method in ("svd", "pca"):
        yield Case(f"`{method}`", {"reduction": {"method": method, "components": 100}})


def blocks() -> Iterator[Case]:
    for name, block in BLOCKS.items():
        sections: dict[str, Any] = {"features": {"use": [name], **_OF_BLOCKS.get(name, {})}}
        if block.reads == "tree" or name == "shape":
            sections["documents"] = {"path": "labels.csv", "text_column": "page"}
        if name == "neighbours":
            sections = _NETWORK | {"features": {"use": ["words", name]}}
        if name == "fine_tuned":
            features = {"use": ["words"], **_ENCODER}
            sections = {"effort": name, "features": features, "models": _model("stack")}
        size = _SMALLER if block.is_slow or name == "fine_tuned" else _SIZE
        yield Case(f"`{name}`", sections, size // (2 if name == "fine_tuned" else 1))


def formats() -> Iterator[Case]:
    for path in WRITERS:
        kind, _, suffix = path.partition(".")
        yield Case(f"{kind.title()}, `.{suffix}`", {"documents": {"path": path}})
