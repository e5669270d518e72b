"""A tuned model's predictions for one outer fold, which is what evaluation compares."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.fitting import Member
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.predictions import OutputModel, Predictions
from corpusmill.models.rival import settle_rival, twin_of
from corpusmill.models.stacking.combiner import Combiner
from corpusmill.models.tuning import PreparedFold, Tuned, tune, unseen_rows
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task


@dataclass(frozen=True)
class Fit:
    candidate: Candidate
    tried: list[tuple[Candidate, float]]
    # How to fit it again: one model, or a stack's members and what combines them.
    members: list[tuple[ModelPlan, Candidate]]
    combiner: Combiner | None
    output_model: OutputModel
    train: Predictions
    test: Predictions
    left_out: Predictions
    # The stack without any members that cannot be cross-fitted, if it has such.
    for_cross_fitting: "Fit | None" = None
    # The fitted members, which only explaining a prediction needs.
    tested: list[Member] = field(default_factory=list)

    def without_models(self) -> "Fit":
        return replace(self, tested=[])


def fit_model(
    plan: ModelPlan,
    task: Task,
    folds: Sequence[PreparedFold],
    members: Sequence[Tuned] = (),
    workers: int = 1,
) -> Fit:
    plan = settle_rival(plan, task, folds[-1]) if plan.is_rival else plan
    tuned = twin_of(plan, members) or tune([plan], task, folds, workers)[0]
    pooled = OutOfFold.of(task, [each.fold for each in folds[:-1]])
    return read_scores(tuned, [tuned], None, pooled, task, folds[-1].fold)


def read_scores(
    tuned: Tuned,
    members: Sequence[Tuned],
    combiner: Combiner | None,
    pooled: OutOfFold,
    task: Task,
    outer: Fold,
) -> Fit:
    output_model = pooled.output_model(tuned.train_scores)
    unseen = output_model.read(unseen_rows(task, outer), tuned.unseen_scores)
    is_test = np.isin(unseen.rows, outer.held)
    return Fit(
        candidate=tuned.candidate,
        tried=tuned.tried,
        members=[(member.plan, member.candidate) for member in members],
        combiner=combiner,
        output_model=output_model,
        train=pooled.predictions(tuned.train_scores),
        test=unseen.only(is_test),
        left_out=unseen.only(~is_test),
        tested=[member.tested for member in members if member.tested],
    )
