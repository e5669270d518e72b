"""Chooses a target's model by cross-validation. No test row has a say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.evaluation.bootstrap import Bootstrap
from corpusmill.evaluation.comparison import SIGNIFICANCE
from corpusmill.models.fits import Fit
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.planning import COMPARISONS, TEXT_ALONE
from corpusmill.models.predictions import Predictions
from corpusmill.models.registry import STACK
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task
from corpusmill.targets.metrics import best, merit, score

# Each model's fit in each outer fold, from the simplest model to the most complex.
Fits = Mapping[str, Sequence[Fit]]


@dataclass(frozen=True)
class Choice:
    name: str
    # The chosen model, in an outer fold that tuned it the commonest way.
    fit: Fit
    # In a network study, the model for documents that come without their links.
    text_alone: Fit | None
    # Each model's cross-validation scores.
    cv: dict[str, dict[str, float]]


def choose_model(fits: Fits, task: Task, split: Split, *, favours_stack: bool) -> Choice:
    """If it `favours_stack`, another model must be clearly better to be chosen."""
    metric, names = task.target.metric, task.target.type.metrics
    pools = [OutOfFold.of(task, fold.inner) for fold in split.outer]
    weights = [each.weights[np.argsort(each.rows)] for each in pools]
    cv = {
        model: [_scores(fit.train, task, each) for fit, each in zip(own, weights, strict=True)]
        for model, own in fits.items()
    }
    rivals = [model for model in fits if model not in COMPARISONS]

    def winner(fold: int) -> int:
        leader = rivals[best(metric, [cv[model][fold][metric] for model in rivals])]
        if favours_stack and leader != STACK:
            own, stack = fits[leader][fold], fits[STACK][fold]
            # The baseline need not prove itself, unless the stack knows more than the labels tell.
            is_exempt = leader == "baseline" and not any(plan.fixed for plan, _ in stack.members)
            if not (is_exempt or _is_clearly_better(own, stack, task, split, weights[fold])):
                leader = STACK
        return rivals.index(leader)

    winners = Counter(map(winner, range(len(split.outer))))
    chosen = rivals[max(sorted(winners), key=winners.__getitem__)]
    return Choice(
        chosen,
        typical(fits[chosen]).without_models(),
        typical(fits[TEXT_ALONE]).without_models() if TEXT_ALONE in fits else None,
        {
            model: {name: float(np.mean([fold[name] for fold in own])) for name in names}
            for model, own in cv.items()
        },
    )


def _is_clearly_better(fit: Fit, other: Fit, task: Task, split: Split, weights: FloatArray) -> bool:
    """By a paired bootstrap of the out-of-fold predictions, at 5% on one side."""
    metric, rows = task.target.metric, fit.train.rows
    bootstrap = Bootstrap.over(split.groups[rows], task.seed)
    first, second = (
        bootstrap.scores([metric], task.truth[rows], each.values, each.scores, weights)[metric]
        for each in (fit.train, other.train)
    )
    return bool(np.quantile(merit(metric, 1) * (first - second), SIGNIFICANCE) > 1e-12)


def typical(fits: Sequence[Fit]) -> Fit:
    candidates = [fit.candidate for fit in fits]
    return max(fits, key=lambda fit: candidates.count(fit.candidate))


def _scores(predictions: Predictions, task: Task, weights: FloatArray) -> dict[str, float]:
    truth = task.truth[predictions.rows]
    return {
        name: score(name, truth, predictions.values, predictions.scores, weights)
        for name in task.target.type.metrics
    }
