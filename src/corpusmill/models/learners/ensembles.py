"""Random forests and gradient boosting."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from pydantic import PositiveInt

from corpusmill.arrays import IntArray, descending
from corpusmill.models.learner import (
    CLASS_WEIGHT,
    Examples,
    Learner,
    Limit,
    Parameter,
    Positive,
    Settings,
)
from corpusmill.models.learners.each_label import for_each_label
from corpusmill.models.learners.trees import as_arrays
from corpusmill.models.predictors import Trees
from corpusmill.preprocessing.association import pearson

# Trees drown in the rare terms of a vocabulary, so they see only those that go most with the label.
FOREST_TERMS = 2000
BOOSTING_TERMS = 300


def _strongest(examples: Examples, most_terms: int) -> IntArray:
    strength = np.abs(pearson(examples.matrix.values, examples.answers)).max(axis=0)
    values, terms = (
        np.flatnonzero(examples.matrix.is_value),
        np.flatnonzero(~examples.matrix.is_value),
    )
    return np.union1d(values, terms[descending(strength[terms], 10)[:most_terms]])


def forest_as_arrays(forest: Any) -> Trees:
    trees = [each.tree_ for each in forest.estimators_]
    return as_arrays(trees, [tree.value[:, 0] / len(trees) for tree in trees])


def boosting_as_arrays(boosting: Any) -> Trees:
    """scikit-learn has no public view of these trees. A test holds this one to its predictions."""
    start = boosting._baseline_prediction.ravel()
    is_binary = len(getattr(boosting, "classes_", ())) == 2
    directions = np.array([[-0.5, 0.5]]) if is_binary else np.eye(len(start))
    trees, values = [], []
    for number, own in enumerate(boosting._predictors):
        for score, nodes in enumerate(each.nodes for each in own):
            left, right = (
                np.where(nodes["is_leaf"], -1, nodes[side].astype(int))
                for side in ("left", "right")
            )
            trees.append(
                SimpleNamespace(
                    node_count=len(nodes),
                    children_left=left,
                    children_right=right,
                    feature=nodes["feature_idx"],
                    threshold=nodes["num_threshold"],
                    n_node_samples=nodes["count"],
                )
            )
            values.append(
                np.outer(nodes["value"] + start[score] * (number == 0), directions[score])
            )
    return as_arrays(trees, values)


def _fit_forest(examples: Examples, settings: Settings) -> Trees:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    columns = _strongest(examples, FOREST_TERMS)
    options = {key: value for key, value in settings.items() if key != "class_weight"}
    forest = (
        RandomForestRegressor(max_features=min(0.33, 200 / len(columns)), **options)
        if examples.form == "number"
        else RandomForestClassifier(**options)
    ).set_params(random_state=examples.seed)
    values = examples.matrix.values[:, columns]
    values = values.toarray() if examples.matrix.is_value.all() else values
    forest.fit(values, examples.truth, examples.weights(settings))
    trees = forest_as_arrays(forest)
    return replace(trees, features=columns[trees.features])


def _fit_boosting(examples: Examples, settings: Settings) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    columns = _strongest(examples, BOOSTING_TERMS)
    kind = (
        HistGradientBoostingRegressor
        if examples.form == "number"
        else HistGradientBoostingClassifier
    )
    options = {key: value for key, value in settings.items() if key != "class_weight"}
    leaf = int(np.clip(len(examples.truth) // 30, 2, 20))
    boosting = kind(
        early_stopping=False,
        max_bins=63,
        random_state=examples.seed,
        **{"min_samples_leaf": leaf} | options,
    )
    dense = examples.matrix.values[:, columns].astype(np.float32).toarray()
    weights = examples.weights(settings) if settings.get("class_weight") else None
    trees = boosting_as_arrays(boosting.fit(dense, examples.truth, weights))
    return replace(trees, features=columns[trees.features])


def _fit_extra_trees(examples: Examples, _: Settings) -> Trees:
    from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

    kind = ExtraTreesRegressor if examples.form == "number" else ExtraTreesClassifier
    leaf = max(3, len(examples.truth) // 1000)
    forest = kind(100, min_samples_leaf=leaf, max_features=0.5, random_state=examples.seed)
    return forest_as_arrays(forest.fit(examples.matrix.values.toarray(), examples.truth))


# For the top of a stack, whose columns are few and dense.
EXTRA_TREES = Learner("extremely randomised trees", ("classes", "number"), _fit_extra_trees)
FOREST = Learner(
    "a random forest",
    ("classes", "number", "labels"),
    for_each_label(_fit_forest),
    {
        "n_estimators": Parameter(PositiveInt, [200]),
        "max_depth": Parameter(Limit, [None]),
        "min_samples_leaf": Parameter(PositiveInt, [2]),
        "class_weight": CLASS_WEIGHT,
    },
    is_balanced=False,
)
BOOSTING = Learner(
    "gradient-boosted trees",
    ("classes", "number", "labels"),
    for_each_label(_fit_boosting),
    {
        "max_iter": Parameter(PositiveInt, [150]),
        "learning_rate": Parameter(Positive, [0.07]),
        "max_depth": Parameter(Limit, [3, 6]),
        "min_samples_leaf": Parameter(PositiveInt),
        "class_weight": CLASS_WEIGHT,
    },
    is_balanced=False,
)
