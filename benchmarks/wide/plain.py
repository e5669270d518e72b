"""`plain STUDY` does what a case's config asks for, as a researcher would script it.

It takes the features once, tunes on three folds of three quarters of the documents, and scores the
rest. Then it reads and predicts all documents again, and prints the seconds that this took.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_union

from benchmarks.wide.plain_features import BLOCKS, adjacency, embed, encoder, mean_vectors
from benchmarks.wide.plain_readers import READERS

Predict = Callable[[Any], object]


def _sklearn(name: str, **options: Any) -> Any:
    module, _, kind = name.rpartition(".")
    return getattr(import_module(f"sklearn.{module}"), kind)(**options)


def _dense(estimator: Any, most: int) -> Any:
    """On the commonest terms, for an estimator that takes no sparse matrix."""
    as_array = _sklearn("preprocessing.FunctionTransformer", func=lambda values: values.toarray())
    steps = [("select", _SELECTORS["frequency"](most)), ("dense", as_array), ("fit", estimator)]
    return Pipeline(steps)


def _nbsvm() -> Any:
    def ratios(values: Any, truth: Any) -> Any:
        inside, outside = (1 + side @ values.sign() for side in (truth, 1 - truth))
        return np.log(inside / inside.sum() / (outside / outside.sum()))

    class Nbsvm(type(_sklearn("svm.LinearSVC"))):  # type: ignore[misc]
        def fit(self, values: Any, truth: Any) -> Any:
            self.ratios_ = sparse.diags(ratios(values, truth))
            return super().fit(values.sign() @ self.ratios_, truth)

        def decision_function(self, values: Any) -> Any:
            return super().decision_function(values.sign() @ self.ratios_)

    return _sklearn("multiclass.OneVsRestClassifier", estimator=Nbsvm())


def _stack() -> Any:
    members = [(name, _MODELS[name][0]()) for name in ("svm", "naive_bayes")]
    return _sklearn("ensemble.StackingClassifier", estimators=members, cv=3)


# Each with what its parameters' names start with.
_MODELS: dict[str, tuple[Callable[[], Any], str]] = {
    "baseline": (partial(_sklearn, "dummy.DummyClassifier"), ""),
    "naive_bayes": (partial(_sklearn, "naive_bayes.MultinomialNB"), ""),
    "logistic": (partial(_sklearn, "linear_model.LogisticRegression"), ""),
    "svm": (partial(_sklearn, "svm.LinearSVC"), ""),
    "nbsvm": (_nbsvm, "estimator__"),
    "tree": (partial(_sklearn, "tree.DecisionTreeClassifier", min_samples_leaf=3), ""),
    "knn": (partial(_sklearn, "neighbors.KNeighborsClassifier", metric="cosine"), ""),
    "kernel": (partial(_sklearn, "kernel_ridge.KernelRidge", kernel="rbf"), ""),
    "forest": (partial(_sklearn, "ensemble.RandomForestClassifier", min_samples_leaf=2), ""),
    "boosting": (lambda: _dense(_sklearn("ensemble.HistGradientBoostingClassifier"), 300), "fit__"),
    "ridge": (partial(_sklearn, "linear_model.Ridge"), ""),
    "lasso": (partial(_sklearn, "linear_model.Lasso"), ""),
    "elastic_net": (partial(_sklearn, "linear_model.ElasticNet"), ""),
    "stack": (_stack, ""),
}


def _best(score: str | Callable[[Any, Any], Any], k: int) -> Any:
    library = import_module("sklearn.feature_selection")
    return library.SelectKBest(getattr(library, score) if isinstance(score, str) else score, k=k)


def _information(values: Any, truth: Any) -> Any:
    return import_module("sklearn.feature_selection").mutual_info_classif(values.sign(), truth)


def _lasso_weights(values: Any, truth: Any) -> Any:
    svm = _sklearn("svm.LinearSVC", penalty="l1").fit(values, truth)
    return np.abs(svm.coef_).max(axis=0)


_SELECTORS: dict[str, Callable[[int], Any]] = {
    "frequency": partial(_best, lambda values, _: np.ravel(values.sign().sum(axis=0))),
    "chi2": partial(_best, "chi2"),
    "mutual_information": partial(_best, _information),
    "correlation": partial(_best, "f_classif"),
    "lasso": partial(_best, _lasso_weights),
}
_REDUCERS = {"svd": "decomposition.TruncatedSVD", "pca": "decomposition.PCA"}


def _read(config: dict[str, Any]) -> pd.DataFrame:
    path = config["documents"]["path"]
    if path in READERS:
        return pd.DataFrame({"text": list(READERS[path](Path(path)))})
    return pd.read_csv(path, keep_default_na=False)


def _tuned(config: dict[str, Any], values: Any, truth: Any, cut: int) -> Predict:
    [(name, grid)] = config["models"].items()
    model, prefix = _MODELS[name]
    steps = []
    if selection := config.get("selection"):
        steps.append(("select", _SELECTORS[selection["method"]](selection["k"])))
    if reduction := config.get("reduction"):
        kind = _REDUCERS[reduction["method"]]
        steps.append(("reduce", _sklearn(kind, n_components=reduction["components"])))
    tried = {f"model__{prefix}{key}": own for key, own in grid.items() if key != "class_weight"}
    search = GridSearchCV(Pipeline([*steps, ("model", model())]), tried, cv=3, error_score="raise")
    search.fit(values[:cut], truth[:cut]).score(values[cut:], truth[cut:])
    return search.predict


def _propagate(table: pd.DataFrame, truth: Any, cut: int) -> None:
    """Relaxation labelling, without each of three folds and then without the test part."""
    links, answers, rows = adjacency(table["id"]), pd.get_dummies(truth), np.arange(len(truth))
    for fold in range(4):
        is_known, beliefs = (rows < cut) & (rows % 3 != fold), np.zeros(answers.shape)
        for _ in range(100):
            beliefs = np.where(is_known[:, None], answers, links @ beliefs)


def _fine_tune(table: pd.DataFrame, truth: Any, cut: int) -> Predict:
    """One encoder for three epochs. corpusmill trains one for each fold."""
    torch, model = import_module("torch"), encoder()[1]
    codes, names = pd.factorize(truth)
    head = torch.nn.Linear(model.config.hidden_size, len(names))
    optimiser = torch.optim.AdamW([*model.parameters(), *head.parameters()], 1e-4)
    for rows in np.array_split(np.arange(cut), cut // 32 + 1) * 3:
        scores = head(mean_vectors(list(table["text"].iloc[rows])))
        torch.nn.functional.cross_entropy(scores, torch.tensor(codes[rows])).backward()
        optimiser.step()
        optimiser.zero_grad()
    embed(table[cut:])
    return lambda new: head(torch.tensor(embed(new)))


def _truth(config: dict[str, Any], cells: pd.Series, section: dict[str, Any]) -> Any:
    if section.get("kind") == "number":
        return ((cells - cells.mean()) / cells.std()).to_numpy()
    is_wide = section.get("kind") == "multilabel" or "kernel" in config["models"]
    return (cells.str.get_dummies() if is_wide else cells).to_numpy()


def _describe(config: dict[str, Any], table: pd.DataFrame) -> None:
    if count := config.get("topics"):
        counts = _sklearn("feature_extraction.text.CountVectorizer", stop_words="english", min_df=2)
        model = _sklearn("decomposition.LatentDirichletAllocation", n_components=count)
        model.fit_transform(counts.fit_transform(table["text"]))
    else:
        values = BLOCKS["words"]().fit_transform(table)
        reduced = _sklearn("decomposition.TruncatedSVD", n_components=100).fit_transform(values)
        _sklearn("cluster.KMeans", n_clusters=config["clustering"]["k"]).fit(reduced)


def fit(config: dict[str, Any]) -> Predict | None:
    """What predicts a table of new documents, where the case has that."""
    table = _read(config)
    if not config["targets"]:
        _describe(config, table)
        return None
    sheet, cut = pd.read_csv("labels.csv", usecols=list(config["targets"])), len(table) * 3 // 4
    truths = [_truth(config, sheet[name], own) for name, own in config["targets"].items()]
    if "wvrn" in config["models"]:
        _propagate(table, truths[0], cut)
        return None
    if config.get("effort") == "fine_tuned":
        return _fine_tune(table, truths[0], cut)
    features = make_union(*(BLOCKS[name]() for name in config["features"]["use"]))
    values = features.fit_transform(table)
    if "network" in config:
        values = sparse.hstack([values, adjacency(table["id"]) @ values], "csr")
    first, *_ = [_tuned(config, values, truth, cut) for truth in truths]
    return None if "network" in config else lambda new: first(features.transform(new))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    settings = yaml.safe_load(Path("config/config.yaml").read_text())
    if predict := fit(settings):
        start = time.perf_counter()
        predict(_read(settings))
        print(time.perf_counter() - start)
