"""Decision trees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import PositiveInt

from corpusmill.arrays import FloatArray
from corpusmill.models.learner import CLASS_WEIGHT, Examples, Learner, Limit, Parameter, Settings
from corpusmill.models.learners.each_label import for_each_label
from corpusmill.models.predictors import Trees


def as_arrays(trees: Sequence[Any], values: Sequence[FloatArray]) -> Trees:
    """Lay scikit-learn's trees end to end, with what each node adds to the scores."""
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        both = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(both < 0, np.arange(tree.node_count)[:, None], both))
    return Trees(
        roots=roots,
        features=np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        thresholds=np.concatenate([tree.threshold for tree in trees]),
        children=np.concatenate(children),
        values=np.concatenate(values),
        sizes=np.concatenate([tree.n_node_samples for tree in trees]),
    )


def _fit_tree(examples: Examples, settings: Settings) -> Trees:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeRegressor if examples.form == "number" else DecisionTreeClassifier
    estimator = kind(
        max_depth=settings["max_depth"],
        min_samples_leaf=settings["min_samples_leaf"],
        random_state=examples.seed,
    ).fit(examples.matrix.values, examples.truth, examples.weights(settings))
    return as_arrays([estimator.tree_], [estimator.tree_.value[:, 0]])


TREE = Learner(
    "a decision tree",
    ("classes", "number", "labels"),
    for_each_label(_fit_tree),
    {
        "max_depth": Parameter(Limit, [2, 4, 8], step=2),
        "min_samples_leaf": Parameter(PositiveInt, [3]),
        "class_weight": CLASS_WEIGHT,
    },
    is_balanced=False,
)
