"""The models that a stack combines: one or more for each block, chosen by size and kind alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.cores import in_copies
from corpusmill.features.registry import (
    BLOCKS,
)
from corpusmill.models.candidates import ModelPlan
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.registry import LEARNERS, plain_learner
from corpusmill.models.transforms import Transform, is_skewed
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold, Tuned, tune
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.target import Target
from corpusmill.targets.target_type import Form

# Ten pairs of five folds, at 2,000 training documents.
_MOST_NESTED_ROWS = 20_000
# The settings of a plain member that are not tuned.
_FIXED: dict[Form, dict[str, list[Any]]] = {
    "classes": {"C": [1.0], "class_weight": ["balanced"]},
    "number": {},
    "labels": {"alpha": [2.0]},
}


def plan_members(
    target: Target, blocks: Sequence[str], relation: dict[str, list[Any]]
) -> dict[str, list[ModelPlan]]:
    """The members, by the block that they read. Each block's are fitted by one job."""
    form = target.type.stack_form
    transforms: list[Transform] = ["none", "sqrt", "log"] if target.type.may_transform else ["none"]
    return {
        block: [
            replace(member, transform=transform)
            for member in _members(block, form, relation)
            for transform in transforms
            # Pages have many members already, and in cross-validation this one only added noise.
            if member.learner != "naive_bayes" or "markup" not in blocks
        ]
        for block in blocks
    }


def tune_members(
    plans: Sequence[ModelPlan],
    task: Task,
    folds: Sequence[PreparedFold],
    selections: Sequence[Selection] = (),
    workers: int = 1,
) -> list[Tuned]:
    """A skewed number is learned plainly and transformed too, since the views err differently.

    `selections` are from `select_for_pairs`, where features are selected.
    """
    skewed = is_skewed(task.truth[task.training(folds[-1].fold.train)])
    plans = [plan for plan in plans if skewed or plan.transform == "none"]
    members = tune(plans, task, folds, workers)
    return _nested(members, task, folds[:-1], selections, workers)


def select_for_pairs(
    task: Task, inner: Sequence[PreparedFold], workers: int = 1
) -> list[Selection]:
    """Every block's members need these, so they are made once."""
    pairs = _pairs(task, inner)
    found = in_copies(lambda pair: task.select(pair[2], inner[pair[0]].scaling), pairs, workers)
    return list(track(found, "pair of folds", len(pairs)))


def _pairs(task: Task, inner: Sequence[PreparedFold]) -> list[tuple[int, int, IntArray]]:
    """Each pair of folds, with the training rows that are in neither.

    The stack is scored on one fold after learning from the others' scores. Plain out-of-fold
    scores come from models that saw that fold's labels, and on 100 documents of noise that lifts
    the stack's accuracy by about five points. The lift shrinks as the data grows, and this work
    does not, so large studies go without.
    """
    pooled = OutOfFold.of(task, [each.fold for each in inner])
    pairs = list(combinations(np.unique(pooled.folds).tolist(), 2))
    if len(pairs) * len(pooled.rows) > _MOST_NESTED_ROWS:
        return []
    found = [(a, b, np.intersect1d(inner[a].fold.train, inner[b].fold.train)) for a, b in pairs]
    return [each for each in found if len(task.labelled(each[2]))]


def _nested(
    members: list[Tuned],
    task: Task,
    inner: Sequence[PreparedFold],
    selections: Sequence[Selection],
    workers: int,
) -> list[Tuned]:
    """Score each pair of folds by models that saw neither."""
    if not (pairs := _pairs(task, inner)):
        return members
    pooled = OutOfFold.of(task, [each.fold for each in inner])
    nested = [np.repeat(member.train_scores[None], len(inner), axis=0) for member in members]
    selections = selections or select_for_pairs(task, inner)

    def scores_without(pair: int) -> list[FloatArray]:
        first, second, train = pairs[pair]
        prepared = PreparedFold(Fold(train, train[:0]), inner[first].scaling, selections[pair])
        fold = ScaledFold(task, prepared, pooled.rows[np.isin(pooled.folds, (first, second))])
        return [next(FoldTrainer(each.plan, fold).scores([each.candidate])) for each in members]

    by_pair = in_copies(scores_without, range(len(pairs)), workers)
    for (first, second, _), found in zip(track(pairs, "pair of folds"), by_pair, strict=True):
        is_held = np.isin(pooled.folds, (first, second))
        for scores, own in zip(found, nested, strict=True):
            for scored, other in ((first, second), (second, first)):
                own[scored, pooled.folds == other] = scores[pooled.folds[is_held] == other]
    return [replace(member, nested_scores=own) for member, own in zip(members, nested, strict=True)]


def _members(block: str, form: Form, relation: dict[str, list[Any]]) -> Iterator[ModelPlan]:
    for member in BLOCKS[block].members(of_classes=form == "classes"):
        learner, given = member.learner, dict(member.parameters)
        if learner is None:
            learner, given = plain_learner(form), _FIXED[form] | given
        given |= relation if "relation" in LEARNERS[learner].parameters else {}
        yield ModelPlan(member.name, learner, [form], given, member.parts)
