"""What each further label adds, measured on the training rows alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.config.sections import Sampling
from corpusmill.features.registry import (
    plain_parts,
)
from corpusmill.models.candidates import Candidate, ModelPlan, grid
from corpusmill.models.registry import LEARNERS, plain_learner
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.metrics import score

_CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
# Up to so many folds, until they hold out enough documents.
_CURVE_FOLDS, _ENOUGH_HELD = 3, 1200
_MOST_ROWS_FOR_CURVE = 20_000
# The score, by the number of training documents.
Curve = list[tuple[int, float]]


def learning_curve(task: Task, inner: Sequence[PreparedFold]) -> Curve:
    """Of one untuned linear model."""
    form = task.target.type.stack_form
    name = plain_learner(form)
    blocks = plain_parts(inner[0].scaling.parts)
    plan = ModelPlan(name, name, [form], {"class_weight": ["balanced"]}, blocks)
    plain = replace(task, reducing=None, sampling=Sampling())
    # The largest training sets, since a fold that holds out one huge group has little left.
    folds = sorted(inner, key=lambda each: -len(each.fold.train))[:_CURVE_FOLDS]
    folds = [each for each in folds if len(task.labelled(each.fold.held))]
    held = np.cumsum([len(task.labelled(each.fold.held)) for each in folds])
    folds = folds[: np.searchsorted(held, _ENOUGH_HELD) + 1]
    points = []
    for share in track(_CURVE_SHARES if folds else (), "point of the learning curve"):
        sizes: list[int] = []
        scores: list[FloatArray] = []
        for each in folds:
            order = np.random.default_rng(task.seed).permutation(task.labelled(each.fold.train))
            train = np.sort(order[: max(2, round(share * min(len(order), _MOST_ROWS_FOR_CURVE)))])
            fold = PreparedFold(Fold(train, each.fold.held), each.scaling, Selection())
            fold_trainer = FoldTrainer(plan, ScaledFold(plain, fold))
            settings = grid(
                LEARNERS[name], plan, fold_trainer.trainer(Candidate(form))[1].examples
            )[1]
            scores += fold_trainer.scores([Candidate(form, settings=settings)])
            sizes.append(len(train))
        truth = task.truth[np.concatenate([task.labelled(each.fold.held) for each in folds])]
        pooled = np.concatenate(scores)
        values = task.target.type.learn_decision(pooled, truth, may_shift=False).predict(pooled)
        points.append(
            (round(float(np.mean(sizes))), score(task.target.metric, truth, values, pooled))
        )
    return points
