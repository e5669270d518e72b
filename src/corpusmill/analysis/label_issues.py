"""The labels that are most likely to be wrong."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from corpusmill.analysis.excerpts import Texts, opening
from corpusmill.arrays import FloatArray, highest_first
from corpusmill.models.predictions import Predictions
from corpusmill.preprocessing.task import Task

MOST_TO_REVIEW = 200


def review_sheet(task: Task, unseen: Predictions, ties: Sequence[str], texts: Texts) -> pa.Table:
    """The coders' ties, then the labels that the model speaks most strongly against."""
    target, truth = task.target, task.truth[unseen.rows]
    doubt = target.type.label_issue_scores(unseen.values, unseen.certainty, truth)
    worst = highest_first(doubt, MOST_TO_REVIEW)
    ids = [*ties, *(task.features.ids[row] for row in unseen.rows[worst])]
    found = texts(ids[:MOST_TO_REVIEW])

    def after_ties(values: FloatArray) -> FloatArray:
        return np.concatenate([np.full((len(ties), *values.shape[1:]), np.nan), values[worst]])

    return pa.table(
        {
            "id": pa.array(ids, pa.string()),
            "given": target.type.as_labels(after_ties(truth)),
            "predicted": target.type.as_labels(after_ties(unseen.values)),
            "doubt": pa.array(after_ties(doubt).round(4), from_pandas=True),
            "reason": ["the coders are tied"] * len(ties) + ["the model disagrees"] * len(worst),
            "excerpt": pa.array([opening(found.get(id, "")) for id in ids], pa.string()),
        }
    )
