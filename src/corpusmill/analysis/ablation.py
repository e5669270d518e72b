"""What each block and each further label adds, measured on the training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.config.sections import Sampling
from corpusmill.evaluation.bootstrap import Bootstrap, interval
from corpusmill.features.registry import (
    block_of,
    plain_parts,
)
from corpusmill.models.candidates import Candidate, ModelPlan, grid
from corpusmill.models.registry import LEARNERS, plain_learner
from corpusmill.models.stacking.stack import Stacker
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold, Tuned
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.metrics import merit, score

_CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
# Up to so many folds, until they hold out enough documents.
_CURVE_FOLDS, _ENOUGH_HELD = 3, 1200
_MOST_ROWS_FOR_CURVE = 20_000


@dataclass(frozen=True)
class Ablation:
    kind: str
    with_it: float
    without: float
    # The 95% interval of how much better the score is with it.
    gain: tuple[float, float]


def ablate(
    members: Sequence[Tuned],
    tree_share: float,
    task: Task,
    folds: Sequence[PreparedFold],
    groups: IntArray,
) -> Iterator[Ablation]:
    """Cross-fit the stack again without each kind of evidence. No member is refitted."""
    metric = task.target.metric

    def resampled(kept: Sequence[Tuned], own: Sequence[PreparedFold]) -> tuple[float, FloatArray]:
        stacker = Stacker.of(kept, task, own)
        pooled, scores = stacker.pooled, stacker.cross_fit([tree_share])[tree_share]
        values = pooled.values(scores)
        draws = Bootstrap.over(groups[pooled.rows], task.seed).scores(
            [metric], pooled.truth, values, scores, pooled.weights
        )
        return pooled.score(scores), draws[metric]

    # A member that reads no features goes by the links.
    owners = [block_of((each.plan.blocks or ["links"])[0]).evidence for each in members]
    kinds = sorted(dict.fromkeys(owners), key=lambda kind: kind != "text")
    if len(kinds) < 2:
        return
    whole, whole_draws = resampled(members, folds)
    for kind in track(kinds, "ablation"):
        kept = [each for each, owner in zip(members, owners, strict=True) if owner != kind]
        rest = [part for part in folds[0].scaling.parts if block_of(part).evidence != kind]
        without, draws = resampled(
            kept, [replace(fold, scaling=fold.scaling.only(rest)) for fold in folds]
        )
        yield Ablation(kind, whole, without, interval(merit(metric, 1) * (whole_draws - draws)))


def learning_curve(task: Task, inner: Sequence[PreparedFold]) -> list[tuple[int, float]]:
    """One untuned linear model's score by the number of training documents."""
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
