"""The step that sets a target's labels against the whole corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.groupings import group_by
from corpusmill.models.predictions import Predictions
from corpusmill.preprocessing.task import Task
from corpusmill.sampling.basis import find_basis
from corpusmill.sampling.representativeness import Words
from corpusmill.sampling.sample import Sample
from corpusmill.sampling.weighting import Weighting, weigh_labels
from corpusmill.targets.origins import Origins
from corpusmill.targets.target_type import Label


@dataclass(frozen=True)
class SamplingSettings:
    origins: Origins
    is_own_split: bool
    # The coders' labels of each document on which they are tied.
    ties: dict[str, list[Label]]


def check_sampling(
    task: Task,
    expected: Sequence[tuple[list[str], FloatArray]],
    out_of_fold: Predictions,
    columns: Mapping[str, SheetColumn],
    words_of: Words,
    settings: SamplingSettings,
) -> tuple[Weighting, Sample]:
    """`expected` has ids with their cross-fitted predictions: the task's first, then the rest."""
    unsorted = [id for own, _ in expected for id in own]
    order = np.array(sorted(range(len(unsorted)), key=unsorted.__getitem__))
    ids, places = [unsorted[place] for place in order], np.argsort(order)[: len(task.truth)]
    truth = np.full((len(ids), *task.truth.shape[1:]), np.nan)
    truth[places] = task.truth
    corpus = Sample.unweighted(task.target, truth, np.vstack([own for _, own in expected])[order])
    corpus = _with_ties(corpus, ids, settings.ties) if settings.ties else corpus
    groupings = {name: group_by(column, ids) for name, column in columns.items()}
    basis, sample = find_basis(corpus, ids, settings.origins, groupings, words_of, task.seed)
    origins = settings.origins.by_document()
    is_chosen = np.array([id not in origins for id in task.features.ids])
    weighting = weigh_labels(
        basis,
        sample,
        places,
        is_chosen,
        out_of_fold,
        is_own_split=settings.is_own_split,
        seed=task.seed,
    )
    return weighting, sample


def _with_ties(corpus: Sample, ids: list[str], ties: Mapping[str, list[Label]]) -> Sample:
    kind, rows = corpus.target.type, np.flatnonzero([id in ties for id in ids])
    votes = [kind.outcomes(kind.as_truth(ties[ids[row]])).mean(axis=0) for row in rows]
    return replace(corpus, tied=rows, votes=np.reshape(votes, (-1, corpus.expected.shape[1])))
