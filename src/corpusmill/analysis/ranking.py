"""Every feature's scores against a target."""

import numpy as np
import pyarrow as pa

from corpusmill.arrays import IntArray, descending
from corpusmill.features.registry import (
    selectable_parts,
)
from corpusmill.preprocessing.scaling import Preprocessing, learn_scaling, lenient
from corpusmill.preprocessing.selection import score_table
from corpusmill.preprocessing.task import Task
from corpusmill.progress import stage


def rank_features(
    task: Task, rows: IntArray, preprocessing: Preprocessing, k: int | None
) -> pa.Table:
    """The best first: by chi-square for classes, and by strength of correlation for a number."""
    scaling = learn_scaling(
        task.features, rows, lenient(preprocessing, selectable_parts(preprocessing))
    )
    training = task.training(rows)
    matrix = task.matrix(training, scaling)
    names = scaling.names(task.features.vocabularies)
    selected = np.isin(np.arange(len(names)), matrix.positions(task.select(rows, scaling).kept(k)))
    with stage(f"scoring {len(names):,} features"):
        scores = score_table(matrix, task.truth[training], task.target)
    table = pa.table(
        [*names.columns, *scores.columns, selected],
        [*names.column_names, *scores.column_names, "selected"],
    )
    strength = scores[task.target.type.selection].to_numpy()
    return table.take(descending(np.abs(strength), 10))
