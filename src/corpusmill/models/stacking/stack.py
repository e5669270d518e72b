"""Combines the blocks' models on their out-of-fold scores.

The combiner is cross-fitted in turn. Otherwise the stack's own cross-validation score would
flatter it, and it would always be chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray
from corpusmill.features.registry import (
    TABLE_PARTS,
    block_of,
)
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.codebook import ADAPTED, TRUST
from corpusmill.models.fine_tuning.folds import MEMBER
from corpusmill.models.fits import Fit, read_scores
from corpusmill.models.fitting import Coding, Fitted, Trainer
from corpusmill.models.learners.ensembles import BOOSTING, EXTRA_TREES
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.registry import STACK
from corpusmill.models.stacking.blending import (
    Blend,
    LabelBlend,
    blend_classes,
    blend_labels,
    blend_numbers,
)
from corpusmill.models.stacking.combiner import Combiner, side_by_side, tree_matrix
from corpusmill.models.transforms import Transform, forward, is_skewed
from corpusmill.models.tuning import PreparedFold, Tuned, unseen_rows
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.task import Task
from corpusmill.targets.metrics import merit
from corpusmill.targets.target_type import Form

_FEWEST_ROWS_FOR_TREES = 100
# Trees on a few dozen columns gain little from more rows than this, and cost much.
_MOST_ROWS_FOR_TREES = 10_000
_BOOSTING = {"max_iter": 150, "learning_rate": 0.05, "max_depth": 4}
# More of the trees must improve the score by this part of it, or the simpler mix stands.
_MARGIN = 0.01
# One is too slow. The other knows the unlabelled documents, and not the labelled.
_NOT_CROSS_FITTED = (MEMBER, ADAPTED)


def stack_models(members: Sequence[Tuned], task: Task, folds: Sequence[PreparedFold]) -> Fit:
    fit = _stack(members, task, folds)
    kept = [each for each in members if each.plan.name not in _NOT_CROSS_FITTED]
    return (
        fit
        if len(kept) == len(members)
        else replace(fit, for_cross_fitting=_stack(kept, task, folds).without_models())
    )


def _stack(members: Sequence[Tuned], task: Task, folds: Sequence[PreparedFold]) -> Fit:
    top, outer, form = Stacker.of(members, task, folds), folds[-1], members[0].candidate.form
    pooled, transform = top.pooled, top.transform
    shares = _tree_shares(pooled, outer.scaling, form)
    scores = top.cross_fit(shares)
    cv = {share: pooled.score(scores[share]) for share in shares}
    chosen = shares[0]
    for share in shares:
        if merit(task.target.metric, cv[share] - cv[chosen]) > _MARGIN * _room(cv[chosen], task):
            chosen = share

    combiner = top.learn(np.ones(len(pooled.rows), dtype=bool), outer.scaling, chosen)
    unseen = task.features.only(combiner.scaling.parts).take(unseen_rows(task, outer.fold))
    candidates = {
        share: Candidate(form, None, transform, {"tree_share": share}) for share in shares
    }
    tuned = Tuned(
        ModelPlan(STACK, STACK, [form]),
        candidates[chosen],
        [(candidates[share], cv[share]) for share in shares],
        scores[chosen],
        combiner.scores([each.unseen_scores for each in members], unseen),
    )
    return read_scores(tuned, members, combiner, pooled, task, outer.fold)


def _room(score: float, task: Task) -> float:
    """How far a score is from perfect."""
    return score if merit(task.target.metric, 1) < 0 else 1 - score


def _tree_shares(pooled: OutOfFold, scaling: Scaling, form: Form) -> list[float]:
    """The trees' shares to try. For classes, trees help only if the user has named features."""
    has_named = any(block_of(part).is_named for part in scaling.parts)
    may_help = form == "number" or (form == "classes" and has_named)
    is_worth_it = len(pooled.rows) >= _FEWEST_ROWS_FOR_TREES and may_help
    return [0, 0.5, 1] if is_worth_it else [0]


@dataclass(frozen=True)
class Stacker:
    task: Task
    pooled: OutOfFold
    scores: FloatArray
    transform: Transform
    scalings: list[Scaling]
    members: Sequence[Tuned]

    @classmethod
    def of(cls, members: Sequence[Tuned], task: Task, folds: Sequence[PreparedFold]) -> "Stacker":
        pooled = OutOfFold.of(task, [each.fold for each in folds[:-1]])
        form = members[0].candidate.form
        pooled = replace(pooled, may_shift=form == "classes")
        transform: Transform = (
            "sqrt" if task.target.type.may_transform and is_skewed(pooled.truth) else "none"
        )
        scores = side_by_side([each.train_scores for each in members], transform, form)
        return cls(task, pooled, scores, transform, [each.scaling for each in folds], members)

    @property
    def form(self) -> Form:
        return self.members[0].candidate.form

    def cross_fit(self, tree_shares: Sequence[float]) -> dict[float, FloatArray]:
        """Each row's scores under each share of trees, from a combiner of the other folds."""
        scores = {share: np.empty_like(self.scores[:, 0]) for share in tree_shares}
        for others, own in self.pooled.parts():
            fold = self.pooled.folds[own][0]
            combiner = self._without(fold).learn(others, self.scalings[fold], max(tree_shares))
            values = self.task.matrix(self.pooled.rows[own], combiner.scaling)
            blended = combiner.blend.apply(self.scores[own])
            by_trees = combiner.by_trees(self.scores[own], values)
            for share in tree_shares:
                scores[share][own] = combiner.mix(blended, by_trees, share)
        return scores

    def _without(self, fold: int) -> "Stacker":
        if all(each.nested_scores is None for each in self.members):
            return self
        # The codebook's members learn from no label, and fine-tuning is too slow to nest.
        nested = [
            each.train_scores if each.nested_scores is None else each.nested_scores[fold]
            for each in self.members
        ]
        return replace(self, scores=side_by_side(nested, self.transform, self.form))

    def learn(self, among: BoolArray, scaling: Scaling, tree_share: float) -> Combiner:
        scores, truth, weights = (
            self.scores[among],
            self.pooled.truth[among],
            self.pooled.weights[among],
        )
        width = scores.shape[2]
        coding = Coding(np.arange(width), width, self.transform, float(truth.max()))
        blend = self._blend(scores, truth, weights)
        values = scaling.only(TABLE_PARTS if tree_share else [])
        trees = self._trees(np.flatnonzero(among), values) if tree_share else []
        return Combiner(coding, blend, trees, values, tree_share)

    def _blend(
        self, scores: FloatArray, truth: FloatArray, weights: FloatArray
    ) -> Blend | LabelBlend:
        if self.form == "number":
            return blend_numbers(scores, forward(truth, self.transform), weights)
        if self.form == "labels":
            return blend_labels(scores, truth, weights)
        trusted = np.array([TRUST.get(each.plan.name, 0) for each in self.members])
        return blend_classes(scores, truth, weights, trusted)

    def _trees(self, places: IntArray, values: Scaling) -> list[Fitted]:
        places = places[:: len(places) // _MOST_ROWS_FOR_TREES + 1]
        rows = self.pooled.rows[places]
        matrix = tree_matrix(self.scores[places], self.task.matrix(rows, values))
        # The combiner undoes the transform, once it has mixed the trees with the blend.
        task = replace(self.task, truth=forward(self.task.truth, self.transform))
        trainer = Trainer.of(task, rows, matrix, self.form)
        return [
            trainer.fit(EXTRA_TREES, {}),
            *([trainer.fit(BOOSTING, _BOOSTING)] if self.form == "number" else []),
        ]
