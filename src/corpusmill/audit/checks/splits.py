"""Copies of test documents in training."""

from collections.abc import Iterator

import numpy as np

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Labelled
from corpusmill.errors import counted


def copies(labelled: Labelled) -> Iterator[Finding]:
    split = labelled.split
    left_out = split.left_out[~split.is_chosen[split.left_out]]
    if not len(left_out):
        return
    tested = np.concatenate([fold.held for fold in split.outer])
    copied = np.sort(tested[np.isin(split.copies[tested], split.copies[left_out])])
    yield Finding(
        "duplicate_across_split",
        "warning",
        None,
        f"The split puts copies or near copies of {counted(len(copied), 'test document')} in "
        f"training, such as {split.ids[copied[0]]}. That would inflate the score, so the "
        f"{counted(len(left_out), 'training document')} concerned were left out; "
        "split.parquet marks them. Scores published on this split may be higher for that reason.",
        [split.ids[row] for row in copied],
    )
