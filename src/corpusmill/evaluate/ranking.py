"""Every feature's scores against a target."""

import numpy as np
import pyarrow as pa

from corpusmill.arrays import IntArray, descending
from corpusmill.features.registry import (
    selectable_parts,
)
from corpusmill.prepare.scaling import Recipe, learn_scaling, lenient
from corpusmill.prepare.selection import score_table
from corpusmill.prepare.task import Task


def rank_features(task: Task, rows: IntArray, recipe: Recipe, k: int | None) -> pa.Table:
    """The best first: by chi-square for classes, and by strength of correlation for a number."""
    scaling = learn_scaling(task.features, rows, lenient(recipe, selectable_parts(recipe)))
    training = task.training(rows)
    matrix = task.matrix(training, scaling)
    names = scaling.names(task.features.vocabularies)
    selected = np.isin(np.arange(len(names)), matrix.positions(task.select(rows, scaling).kept(k)))
    scores = score_table(matrix, task.truth[training], task.target)
    table = pa.table(
        [*names.columns, *scores.columns, selected],
        [*names.column_names, *scores.column_names, "selected"],
    )
    strength = scores[task.target.type.selection].to_numpy()
    return table.take(descending(np.abs(strength), 10))
