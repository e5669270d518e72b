"""Tunes one model on an outer fold's training rows, then predicts the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, product

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.cores import in_copies
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import PARTS
from corpusmill.models.candidates import Candidate, ModelPlan, beyond_the_edge, grid
from corpusmill.models.fitting import Fitted, Member, Trainer
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.registry import LEARNERS
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.progress import track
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


class ScaledFold:
    """A fold's training rows and some others, each scaled once for all the models that ask."""

    def __init__(self, task: Task, prepared: PreparedFold, held: IntArray | None = None) -> None:
        self.task, self.prepared, self.rows = task, prepared, task.training(prepared.fold.train)
        self.held = task.labelled(prepared.fold.held) if held is None else held
        self._scaled: dict[tuple[object, ...], tuple[FeatureSet, Matrix]] = {}

    def scaled(self, scaling: Scaling, *, is_held: bool) -> tuple[FeatureSet, Matrix]:
        """The documents, without their features, and a row for each of their passages."""
        if (key := (is_held, *scaling.parts)) not in self._scaled:
            own = self.task.features.only(scaling.parts).take(self.held if is_held else self.rows)
            self._scaled[key] = (
                FeatureSet(own.ids, n_passages=own.n_passages),
                scaling.apply(own.by_passage()),
            )
        return self._scaled[key]


class FoldTrainer:
    """Fits one model's candidates to one fold."""

    def __init__(self, plan: ModelPlan, fold: ScaledFold) -> None:
        self._fold, self._task, self._learner = fold, fold.task, LEARNERS[plan.learner]
        asked = PARTS if plan.blocks is None else plan.blocks
        blocks = [part for part in asked if PARTS[part].kind in self._learner.takes]
        self._scaling = fold.task.scaling_for(fold.rows, fold.prepared.scaling, blocks)
        training, self._scaled = fold.scaled(self._scaling, is_held=False)
        self._rows = training.for_passages(fold.rows)

    def trainer(self, candidate: Candidate) -> tuple[Preparation, Trainer]:
        kept = self._fold.prepared.selection.kept(candidate.k)
        preparation, matrix = self._task.prepare(
            self._scaled, self._scaling, kept, balanced=self._learner.is_balanced
        )
        return preparation, Trainer.of(
            self._task, self._rows, matrix, candidate.form, candidate.transform
        )

    def fit(self, candidate: Candidate) -> tuple[Preparation, Fitted]:
        preparation, trainer = self.trainer(candidate)
        return preparation, trainer.fit(self._learner, candidate.settings)

    def scores(self, candidates: Sequence[Candidate]) -> Iterator[FloatArray]:
        """Each one's, for the fold's held rows."""
        held, scaled = self._fold.scaled(self._scaling, is_held=True)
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


def tune(
    plans: Sequence[ModelPlan], task: Task, folds: Sequence[PreparedFold], workers: int = 1
) -> list[Tuned]:
    """`folds` are the inner folds and then the outer one, whose test rows choose nothing."""
    *inner, outer = folds
    pooled, final = OutOfFold.of(task, [each.fold for each in inner]), ScaledFold(task, outer)
    searches = [_Search(x, _first_candidates(x, task, FoldTrainer(x, final))) for x in plans]
    for _ in range(1 + _MOST_EXTENSIONS):
        if not (going := [each for each in searches if each.waiting]):
            break
        by_fold = track(in_copies(partial(_try, going, task), inner, workers), "fold", len(inner))
        for search, own in zip(going, zip(*by_fold, strict=True), strict=True):
            search.note(map(np.concatenate, zip(*own, strict=True)), pooled)
    return [each.finish(final) for each in track(searches, "final fit")]


@dataclass
class _Search:
    plan: ModelPlan
    waiting: list[Candidate]
    tried: list[tuple[Candidate, float]] = field(default_factory=list)
    scores: list[FloatArray] = field(default_factory=list)
    winner: int = 0

    def note(self, scores: Iterable[FloatArray], pooled: OutOfFold) -> None:
        """Take the out-of-fold scores of those that were waiting, and see what to try next."""
        for candidate, own in zip(self.waiting, scores, strict=True):
            self.scores.append(own)
            self.tried.append((candidate, pooled.score(own)))
        learner, metric = LEARNERS[self.plan.learner], pooled.target.metric
        self.winner = best(metric, [value for _, value in self.tried])
        self.waiting = list(beyond_the_edge(learner, self.plan, self.tried, self.winner, metric))

    def finish(self, final: ScaledFold) -> Tuned:
        plan, task, candidate = self.plan, final.task, self.tried[self.winner][0]
        tested = Member(plan.name, *FoldTrainer(plan, final).fit(candidate))
        unseen = task.features.only(tested.parts).take(unseen_rows(task, final.prepared.fold))
        scores = self.scores[self.winner], tested.scores(unseen)
        return Tuned(plan, candidate, self.tried, *scores, tested=tested)


def _try(searches: Sequence[_Search], task: Task, inner: PreparedFold) -> list[list[FloatArray]]:
    fold = ScaledFold(task, inner)
    return [list(FoldTrainer(each.plan, fold).scores(each.waiting)) for each in searches]


def _first_candidates(plan: ModelPlan, task: Task, fold_trainer: FoldTrainer) -> list[Candidate]:
    learner = LEARNERS[plan.learner]
    sizes: Sequence[int | None] = (bool(learner.takes) and task.selecting.k) or [None]
    shapes = [Candidate(form, k, plan.transform) for k, form in product(sizes, plan.forms)]
    return [
        replace(shape, settings=settings)
        for shape in shapes
        for settings in grid(learner, plan, fold_trainer.trainer(shape)[1].examples)
    ]
