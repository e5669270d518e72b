"""The step that sets a target's labels against the whole corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.groupings import group_by
from corpusmill.models.predictions import Predictions
from corpusmill.preprocessing.task import Task
from corpusmill.sampling.basis import find_basis, rows_of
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
    expected: FloatArray,
    rest: Iterable[tuple[Column, FloatArray]],
    out_of_fold: Predictions,
    columns: Mapping[str, SheetColumn],
    words_of: Words,
    settings: SamplingSettings,
) -> tuple[Weighting, Sample]:
    """`expected` are the task's cross-fitted predictions. `rest` has other documents', by id."""
    own = pa.array(task.features.ids, pa.string())
    ids, expected = _by_id(chain([(own, expected)], rest))
    places = np.array(list(rows_of(ids, task.features.ids).values()), dtype=int)
    truth = np.full((len(ids), *task.truth.shape[1:]), np.nan)
    truth[places] = task.truth
    corpus = Sample.unweighted(task.target, truth, expected)
    corpus = _with_ties(corpus, ids, settings.ties) if settings.ties else corpus
    groupings = {name: group_by(column, ids.to_pylist()) for name, column in columns.items()}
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


def _by_id(parts: Iterable[tuple[Column, FloatArray]]) -> tuple[Column, FloatArray]:
    of_ids, of_values = zip(*parts, strict=True)
    order = pc.sort_indices(ids := pa.concat_arrays(of_ids)).to_numpy()
    return ids.take(order), np.vstack(of_values)[order]


def _with_ties(corpus: Sample, ids: Column, ties: Mapping[str, list[Label]]) -> Sample:
    kind, tied = corpus.target.type, rows_of(ids, ties)
    rows = np.array(list(tied.values()), dtype=int)
    votes = [kind.outcomes(kind.as_truth(ties[id])).mean(axis=0) for id in tied]
    return replace(corpus, tied=rows, votes=np.reshape(votes, (-1, corpus.expected.shape[1])))
