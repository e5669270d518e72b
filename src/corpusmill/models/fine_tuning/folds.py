"""The stack's fine-tuned member: an encoder for each inner fold, and the mean of their weights.

Each encoder scores the rows that it did not see, which is what the stack learns from. Their mean
(a "model soup": Wortsman and others, ICML 2022) is as good as one more fit on all rows, and free.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.features.blocks.fine_tuned import FINE_TUNED
from corpusmill.features.transforms.unchanged import WholeTexts
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.codebook import PART
from corpusmill.models.fitting import Coding, Fitted, Member
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.predictors import FineTuned
from corpusmill.models.transforms import forward, is_skewed
from corpusmill.models.tuning import Tuned, unseen_rows
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Preparation, Task

MEMBER = "fine-tuned encoder"
PREPARATION = Preparation(Scaling({FINE_TUNED: WholeTexts()}), {}, None, None)
# The documents that all encoders together may go through in an epoch.
_BUDGET = 20_000


def count_encoders(n_labelled: int, n_outer: int, n_inner: int) -> int:
    """For each outer fold. With many labels an encoder can spare more, so folds are joined."""
    return int(np.clip(1 + _BUDGET // (n_labelled * n_outer), 2, n_inner))


@dataclass(frozen=True)
class FoldEncoder:
    predictor: FineTuned
    coding: Coding
    # The rows of `OutOfFold` that it did not see, and their scores.
    places: IntArray
    scores: FloatArray


def fine_tune(
    task: Task,
    folds: Sequence[Fold],
    number: int,
    count: int,
    settings: EncoderSettings,
) -> list[FoldEncoder]:
    """One of `count` encoders, numbered from 0; none if there are too few folds for it."""
    from corpusmill.models.fine_tuning.training import train_encoder

    *inner, outer = folds
    pooled = OutOfFold.of(task, inner)
    if not len(held := np.unique(pooled.folds)[number::count]):
        return []
    rows = task.training(reduce(np.intersect1d, (inner[each].train for each in held)))
    coding, form = _coding(task, outer), task.target.type.stack_form
    documents = task.features.only([FINE_TUNED, PART]).take(rows)
    examples, rows = documents.by_passage(), documents.for_passages(rows)
    answers = forward(task.truth[rows], coding.transform).reshape(len(rows), -1)
    predictor = train_encoder(
        settings,
        examples.texts[FINE_TUNED].to_pylist(),
        examples.vectors[PART],
        np.eye(coding.width)[answers[:, 0].astype(int)] if form == "classes" else answers,
        form,
        task.seed + number,
    )
    places = np.flatnonzero(np.isin(pooled.folds, held))
    scores = _scores(Fitted(predictor, coding), task, pooled.rows[places])
    return [FoldEncoder(predictor, coding, places, scores)]


def _coding(task: Task, outer: Fold) -> Coding:
    """The same for all encoders of an outer fold, or their weights could not be averaged."""
    truth = task.truth[task.training(outer.train)]
    width = 1 if task.target.type.stack_form == "number" else len(task.target.classes)
    is_tamed = task.target.type.may_transform and is_skewed(truth)
    return Coding(np.arange(width), width, "sqrt" if is_tamed else "none", float(truth.max()))


def _scores(fitted: Fitted, task: Task, rows: IntArray) -> FloatArray:
    return Member(MEMBER, PREPARATION, fitted).scores(task.features.only([FINE_TUNED]).take(rows))


def average_encoders(encoders: Sequence[FoldEncoder]) -> Fitted:
    """Of several outer folds, those that put the target as the first does."""
    first = encoders[0]
    alike = [each.predictor for each in encoders if each.coding.transform == first.coding.transform]
    layers = {
        name: np.array([each.layers[name] for each in alike], np.float32).mean(0).astype(np.float16)
        for name in first.predictor.layers
    }
    mean = replace(
        first.predictor,
        layers=layers,
        weights=np.mean([each.weights for each in alike], axis=0),
        intercepts=np.mean([each.intercepts for each in alike], axis=0),
    )
    return Fitted(mean, first.coding)


def fine_tuned_member(encoders: Sequence[FoldEncoder], task: Task, outer: Fold) -> Tuned:
    order = np.argsort(np.concatenate([each.places for each in encoders]))
    form, transform = task.target.type.stack_form, encoders[0].coding.transform
    mean = average_encoders(encoders)
    return Tuned(
        ModelPlan(MEMBER, MEMBER, [form], blocks=[FINE_TUNED], transform=transform),
        Candidate(form, transform=transform),
        [],
        np.concatenate([each.scores for each in encoders])[order],
        _scores(mean, task, unseen_rows(task, outer)),
        tested=Member(MEMBER, PREPARATION, mean),
    )
