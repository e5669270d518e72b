"""Chooses a target's model by cross-validation, then scores every model on the test rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray
from corpusmill.evaluation.bootstrap import Bootstrap, interval
from corpusmill.evaluation.comparison import compare_with
from corpusmill.models.fits import Fit
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.planning import COMPARISONS, TEXT_ALONE
from corpusmill.models.predictions import Predictions, pool
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task
from corpusmill.targets.metrics import BY_HITS, best, merit, score
from corpusmill.targets.registry import Kind

# Each model's fit in each outer fold, from the simplest model to the most complex.
Fits = Mapping[str, Sequence[Fit]]


@dataclass(frozen=True)
class ModelScores:
    cv: dict[str, float]
    test: dict[str, float] | None
    interval: dict[str, tuple[float, float]] | None
    parameters: dict[str, Any]
    # Of a difference in the target's metric on the test rows, adjusted by Holm's method.
    p_against_chosen: float | None
    p_against_baseline: float | None


@dataclass(frozen=True)
class Metrics:
    """The content of metrics.json."""

    target: str
    kind: Kind
    metric: str
    n_train: int
    n_test: int
    chosen: str
    models: dict[str, ModelScores]


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    # The chosen model, in an outer fold that tuned it the commonest way.
    fit: Fit
    # Its predictions for the test rows, and for every labelled row. None saw its own label.
    test: Predictions
    unseen: Predictions
    beats_guessing: bool
    test_groups: int
    # In a network study: text alone, links alone and both; and the first of these, to be saved.
    comparisons: dict[str, ModelScores]
    text_alone: Fit | None


def evaluate(fits: Fits, task: Task, split: Split) -> Evaluation:
    metric, names = task.target.metric, task.target.type.metrics
    pools = [OutOfFold.of(task, fold.inner) for fold in split.outer]
    weights = [each.weights[np.argsort(each.rows)] for each in pools]
    cv = {
        model: [_scores(fit.train, task, each) for fit, each in zip(own, weights, strict=True)]
        for model, own in fits.items()
    }
    rivals = [model for model in fits if model not in COMPARISONS]
    winners = Counter(
        best(metric, [cv[model][fold][metric] for model in rivals])
        for fold in range(len(split.outer))
    )
    chosen = rivals[max(sorted(winners), key=winners.__getitem__)]

    tests = {model: pool([fit.test for fit in own]) for model, own in fits.items()}
    rows = tests[chosen].rows
    bootstrap = Bootstrap.over(split.groups[rows], task.seed)
    resampled = {
        model: bootstrap.scores(names, task.truth[rows], test.values, test.scores)
        for model, test in tests.items()
        if len(rows)
    }
    by_metric = {model: resampled[model][metric] for model in rivals if resampled}
    against_chosen, against_baseline = (
        compare_with(each, by_metric) for each in (chosen, "baseline")
    )
    models = {
        model: ModelScores(
            cv={name: float(np.mean([fold[name] for fold in cv[model]])) for name in names},
            test=_scores(tests[model], task) if resampled else None,
            interval={name: _interval(name, resampled[model][name], len(rows)) for name in names}
            if resampled
            else None,
            parameters=_typical(own).candidate.parameters(task.target),
            p_against_chosen=against_chosen.get(model),
            p_against_baseline=against_baseline.get(model),
        )
        for model, own in fits.items()
    }
    n_train = round(float(np.mean([len(task.training(fold.train)) for fold in split.outer])))
    fit = _typical(fits[chosen])
    shown, guess = (
        tests[each] if len(rows) else fits[each][0].train for each in (chosen, "baseline")
    )
    return Evaluation(
        metrics=Metrics(
            task.target.name,
            task.target.kind,
            metric,
            n_train,
            len(rows),
            chosen,
            {model: models[model] for model in rivals},
        ),
        fit=fit,
        test=tests[chosen],
        unseen=pool([fit.train, fit.test, fit.left_out]) if split.is_holdout else tests[chosen],
        beats_guessing=_beats_guessing(shown, guess, task, split),
        test_groups=len(np.unique(split.groups[rows])),
        comparisons={model: models[model] for model in COMPARISONS if model in fits},
        text_alone=_typical(fits[TEXT_ALONE]) if TEXT_ALONE in fits else None,
    )


def held_out_table(fits: Fits, task: Task) -> pa.Table:
    tables = []
    for model, own in fits.items():
        if model in COMPARISONS:
            continue
        parts = {"train": own[0].train} if len(own) == 1 else {}
        for part, predictions in (parts | {"test": pool([fit.test for fit in own])}).items():
            size = len(predictions.rows)
            columns = {
                "id": pa.array([task.features.ids[row] for row in predictions.rows], pa.string()),
                "part": pa.repeat(part, size),
                "model": pa.repeat(model, size),
                "truth": task.target.type.as_labels(task.truth[predictions.rows]),
                "prediction": task.target.type.as_labels(predictions.values),
            }
            tables.append(pa.table(columns))
    return pa.concat_tables(tables)


def _scores(
    predictions: Predictions, task: Task, weights: FloatArray | None = None
) -> dict[str, float]:
    truth = task.truth[predictions.rows]
    return {
        name: score(name, truth, predictions.values, predictions.scores, weights)
        for name in task.target.type.metrics
    }


def _interval(metric: str, resampled: FloatArray, size: int) -> tuple[float, float]:
    low, high = interval(resampled)
    # Resampling a faultless test finds no fault. This is the exact bound for no errors in `size`.
    return (0.025 ** (1 / size), 1.0) if low == 1 and metric in BY_HITS else (low, high)


def _beats_guessing(model: Predictions, baseline: Predictions, task: Task, split: Split) -> bool:
    """Guessing at random beats a constant guess on macro-F1, so the model must beat both."""
    metric, truth = task.target.metric, task.truth[model.rows]
    association = task.target.type.association
    bootstrap = Bootstrap.over(split.groups[model.rows], task.seed)
    own = bootstrap.scores(list({metric, association}), truth, model.values, model.scores)
    constant = bootstrap.scores([metric], truth, baseline.values, baseline.scores)[metric]
    lead = merit(metric, 1) * (own[metric] - constant)
    return interval(lead)[0] > 0 and interval(own[association])[0] > 0


def _typical(fits: Sequence[Fit]) -> Fit:
    candidates = [fit.candidate for fit in fits]
    return max(fits, key=lambda fit: candidates.count(fit.candidate))
