"""Tunes one model on an outer fold's training rows, then predicts the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.features.registry import PARTS
from corpusmill.models.candidates import Candidate, ModelPlan, beyond_the_edge, grid
from corpusmill.models.fitting import Fitted, Member, Trainer
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.registry import LEARNERS
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.progress import stage, track
from corpusmill.targets.metrics import best

_MOST_EXTENSIONS = 3


@dataclass(frozen=True)
class PreparedFold:
    fold: Fold
    scaling: Scaling
    selection: Selection


@dataclass(frozen=True)
class Tuned:
    plan: ModelPlan
    candidate: Candidate
    tried: list[tuple[Candidate, float]]
    # For the rows of `OutOfFold`, and for the labelled rows outside the outer fold's training.
    train_scores: FloatArray
    unseen_scores: FloatArray
    # For each inner fold, out-of-fold scores that owe nothing to its labels. See members.py.
    nested_scores: FloatArray | None = None
    # The model that gave `unseen_scores`, for explaining them.
    tested: Member | None = None


class FoldTrainer:
    """One fold's training rows, scaled once for all of a model's candidates."""

    def __init__(self, plan: ModelPlan, task: Task, prepared: PreparedFold) -> None:
        self._task, self._selection, self._learner = (
            task,
            prepared.selection,
            LEARNERS[plan.learner],
        )
        rows = task.training(prepared.fold.train)
        asked = PARTS if plan.blocks is None else plan.blocks
        blocks = [part for part in asked if PARTS[part].kind in self._learner.takes]
        self._scaling = task.scaling_for(rows, prepared.scaling, blocks)
        self._features = task.features.only(self._scaling.parts)
        training = self._features.take(rows)
        self._rows = training.for_passages(rows)
        self._scaled = self._scaling.apply(training.by_passage())

    def trainer(self, candidate: Candidate) -> tuple[Preparation, Trainer]:
        kept = self._selection.kept(candidate.k)
        preparation, matrix = self._task.prepare(
            self._scaled, self._scaling, kept, balanced=self._learner.is_balanced
        )
        return preparation, Trainer.of(
            self._task, self._rows, matrix, candidate.form, candidate.transform
        )

    def fit(self, candidate: Candidate) -> tuple[Preparation, Fitted]:
        preparation, trainer = self.trainer(candidate)
        return preparation, trainer.fit(self._learner, candidate.settings)

    def scores(self, rows: IntArray, candidates: Sequence[Candidate]) -> Iterator[FloatArray]:
        held = self._features.take(rows)
        scaled = self._scaling.apply(held.by_passage())
        for shape, alike in groupby(
            candidates, lambda each: Candidate(each.form, each.k, each.transform)
        ):
            preparation, trainer = self.trainer(shape)
            settings = [candidate.settings for candidate in alike]
            scores = trainer.sweep(self._learner, preparation.finish(scaled), settings)
            yield from map(held.by_document, scores)


def unseen_rows(task: Task, outer: Fold) -> IntArray:
    """The test rows, and any that were left out of training."""
    return task.labelled(np.setdiff1d(np.arange(len(task.truth)), outer.train))


def tune(plan: ModelPlan, task: Task, folds: Sequence[PreparedFold]) -> Tuned:
    """`folds` are the inner folds and then the outer one, whose test rows choose nothing."""
    *inner, outer = folds
    pooled = OutOfFold.of(task, [each.fold for each in inner])
    learner, metric, final = (
        LEARNERS[plan.learner],
        task.target.metric,
        FoldTrainer(plan, task, outer),
    )
    tried: list[tuple[Candidate, float]] = []
    scores: list[FloatArray] = []
    candidates, winner = _first_candidates(plan, task, final), 0
    for _ in range(1 + _MOST_EXTENSIONS):
        by_fold = [
            list(FoldTrainer(plan, task, each).scores(task.labelled(each.fold.held), candidates))
            for each in track(inner, "fold")
        ]
        for candidate, parts in zip(candidates, zip(*by_fold, strict=True), strict=True):
            scores.append(np.concatenate(parts))
            tried.append((candidate, pooled.score(scores[-1])))
        winner = best(metric, [value for _, value in tried])
        if not (candidates := list(beyond_the_edge(learner, plan, tried, winner, metric))):
            break
    with stage("all training documents"):
        tested = Member(plan.name, *final.fit(tried[winner][0]))
    unseen = tested.scores(task.features.only(tested.parts).take(unseen_rows(task, outer.fold)))
    return Tuned(plan, tried[winner][0], tried, scores[winner], unseen, tested=tested)


def _first_candidates(plan: ModelPlan, task: Task, fold_trainer: FoldTrainer) -> list[Candidate]:
    learner = LEARNERS[plan.learner]
    sizes: Sequence[int | None] = (bool(learner.takes) and task.selecting.k) or [None]
    shapes = [Candidate(form, k, plan.transform) for k, form in product(sizes, plan.forms)]
    return [
        replace(shape, settings=settings)
        for shape in shapes
        for settings in grid(learner, plan, fold_trainer.trainer(shape)[1].examples)
    ]
