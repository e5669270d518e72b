"""Every feature's scores against a target."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from corpusmill.arrays import IntArray, descending
from corpusmill.features.blocks import NEVER_SELECTED
from corpusmill.prepare.scaling import Recipe, learn_scaling
from corpusmill.prepare.selection import score_table
from corpusmill.prepare.task import Task


def rank_features(task: Task, rows: IntArray, recipe: Recipe, k: int | None) -> pa.Table:
    """The best first: by chi-square for classes, and by strength of correlation for a number."""
    blocks = [block for block in recipe.blocks if block not in NEVER_SELECTED]
    scaling = learn_scaling(task.features, rows, replace(recipe, blocks=blocks, is_strict=False))
    training = task.training(rows)
    matrix = task.matrix(training, scaling)
    names = scaling.names(task.features.vocabularies)
    selected = np.isin(np.arange(len(names)), matrix.positions(task.select(rows, scaling).kept(k)))
    scores = score_table(matrix, task.truth[training], task.target)
    table = pa.table(
        [*names.columns, *scores.columns, selected],
        [*names.column_names, *scores.column_names, "selected"],
    )
    strength = scores["chi2" if task.target.classes else "correlation"].to_numpy()
    return table.take(descending(np.abs(strength), 10))
