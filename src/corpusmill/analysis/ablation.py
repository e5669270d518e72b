"""What each kind of evidence adds to the stack, measured on the training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.evaluation.bootstrap import Bootstrap, interval, widened
from corpusmill.features.registry import (
    block_of,
)
from corpusmill.models.predictions import Predictions
from corpusmill.models.stacking.stack import Stacker
from corpusmill.models.tuning import PreparedFold, Tuned
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.metrics import merit


@dataclass(frozen=True)
class Ablation:
    kind: str
    with_it: float
    without: float
    # The 95% interval of how much better the score is with it.
    gain: tuple[float, float]


def ablate(
    members: Sequence[Tuned],
    whole: Predictions,
    tree_share: float,
    task: Task,
    folds: Sequence[PreparedFold],
    groups: IntArray,
) -> Iterator[Ablation]:
    """Cross-fit the stack again without each kind of evidence. No member is refitted.

    `whole` is its own cross-validation, with all of them.
    """
    metric, pooled = task.target.metric, Stacker.of(members, task, folds).pooled

    def resampled(scores: FloatArray) -> tuple[float, FloatArray]:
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
    with_it, whole_draws = resampled(whole.scores[whole.rows.searchsorted(pooled.rows)])
    for kind in track(kinds, "ablation"):
        kept = [each for each, owner in zip(members, owners, strict=True) if owner != kind]
        rest = [part for part in folds[0].scaling.parts if block_of(part).evidence != kind]
        stacker = Stacker.of(kept, task, [replace(x, scaling=x.scaling.only(rest)) for x in folds])
        without, draws = resampled(stacker.cross_fit([tree_share])[tree_share])
        gains = merit(metric, 1) * (whole_draws - draws)
        yield Ablation(kind, with_it, without, interval(widened(gains, len(folds) - 1)))
