"""The models that a stack combines: one or more for each block, chosen by size and kind alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from corpusmill.features.registry import (
    BLOCKS,
)
from corpusmill.models.candidates import ModelPlan
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.registry import LEARNERS, plain_learner
from corpusmill.models.transforms import Transform, is_skewed
from corpusmill.models.tuning import FoldTrainer, PreparedFold, Tuned, tune
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task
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
    plans: Sequence[ModelPlan], task: Task, folds: Sequence[PreparedFold]
) -> list[Tuned]:
    """A skewed number is learned plainly and transformed too, since the views err differently."""
    skewed = is_skewed(task.truth[task.training(folds[-1].fold.train)])
    members = [tune(plan, task, folds) for plan in plans if skewed or plan.transform == "none"]
    return _nested(members, task, folds[:-1])


def _nested(members: list[Tuned], task: Task, inner: Sequence[PreparedFold]) -> list[Tuned]:
    """Score each pair of folds by models that saw neither.

    The stack is scored on one fold after learning from the others' scores. Plain out-of-fold
    scores come from models that saw that fold's labels, and on 100 documents of noise that lifts
    the stack's accuracy by about five points. The lift shrinks as the data grows, and this work
    does not, so large studies go without.
    """
    pooled = OutOfFold.of(task, [each.fold for each in inner])
    pairs = list(combinations(np.unique(pooled.folds).tolist(), 2))
    if len(pairs) * len(pooled.rows) > _MOST_NESTED_ROWS:
        return members
    nested = [np.repeat(member.train_scores[None], len(inner), axis=0) for member in members]
    for first, second in pairs:
        train = np.intersect1d(inner[first].fold.train, inner[second].fold.train)
        if not len(task.labelled(train)):
            continue
        scaling, is_held = inner[first].scaling, np.isin(pooled.folds, (first, second))
        prepared = PreparedFold(Fold(train, train[:0]), scaling, task.select(train, scaling))
        for member, own in zip(members, nested, strict=True):
            [scores] = FoldTrainer(member.plan, task, prepared).scores(
                pooled.rows[is_held], [member.candidate]
            )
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
