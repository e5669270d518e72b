"""Scores every model on the test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from corpusmill.arrays import FloatArray, divide
from corpusmill.evaluation.bootstrap import Bootstrap, interval
from corpusmill.evaluation.choice import Choice, Fits, typical
from corpusmill.evaluation.comparison import holm, paired_p
from corpusmill.evaluation.intervals import Holdout, Variation
from corpusmill.models.fits import Fit
from corpusmill.models.planning import COMPARISONS
from corpusmill.models.predictions import Predictions, pool
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.sampling.basis import Method
from corpusmill.sampling.weighting import Weighting
from corpusmill.targets.metrics import Outcome, f1_by_class, limits, merit, score_weighted
from corpusmill.targets.registry import Kind
from corpusmill.targets.target_type import TargetType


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
class ClassScores:
    """The chosen model's, on the test rows. Each is None where it has nothing to count."""

    documents: int
    precision: float | None
    recall: float | None
    f1: float | None
    interval: tuple[float, float] | None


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
    classes: dict[str, ClassScores]
    sampling: Method
    # Why the test scores have no intervals, if they have none.
    withheld: str | None


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    # The chosen model, in an outer fold that tuned it the commonest way.
    fit: Fit
    # Its predictions for the test rows, and for every labelled row. None saw its own label.
    test: Predictions
    unseen: Predictions
    beats_guessing: bool
    effective_groups: float
    weighting: Weighting
    # In a network study: text alone, links alone and both.
    comparisons: dict[str, ModelScores]
    # The plain model of `models: auto`, if the study is too large for it to be tuned.
    untuned: list[str]


def evaluate(
    fits: Fits, choice: Choice, weighting: Weighting, task: Task, split: Split
) -> Evaluation:
    chosen, names = choice.name, task.target.type.metrics
    tests = {model: _tested(own, weighting) for model, own in fits.items()}
    rows = tests[chosen].rows
    sizes = task.target.type.outcomes(task.truth).sum(axis=0)[: len(task.target.classes)]
    n_train = round(float(np.mean([len(task.training(fold.train)) for fold in split.outer])))
    holdout = Holdout(
        task.truth[rows],
        weighting.weights[rows],
        split.groups[rows],
        np.flatnonzero(sizes),
        task.seed,
        weighting.class_factors,
    )
    if weighting.basis.n_unlabelled and not weighting.is_own_split:
        # Where every row is tested, picks depend on the test rows, which then gain nothing by them.
        n_useful = n_train - (0 if split.is_holdout else weighting.basis.n_chosen)
        holdout = replace(
            holdout,
            chosen_share=weighting.basis.chosen_share,
            trained_share=max(n_useful, 0) / len(task.training(np.arange(len(task.truth)))),
        )
    withheld = _reason_to_withhold(holdout, weighting) if len(rows) else None

    def measure(outcome: Outcome) -> FloatArray:
        return np.column_stack([score_weighted(name, outcome) for name in names])

    varied = {
        model: holdout.vary(measure, test, of_each_class=False)
        for model, test in track(tests.items(), "model")
        if len(rows)
    }
    rivals = {model: own for model, own in varied.items() if model not in COMPARISONS}
    against_chosen, against_baseline = (
        _compare(each, rivals, holdout, names.index(task.target.metric))
        for each in (chosen, "baseline")
    )
    models = {
        model: ModelScores(
            cv=choice.cv[model],
            test=dict(zip(names, varied[model].scores.tolist(), strict=True)) if varied else None,
            interval=_intervals(holdout, varied[model], names) if varied and not withheld else None,
            parameters=typical(own).candidate.parameters(task.target),
            p_against_chosen=against_chosen.get(model),
            p_against_baseline=against_baseline.get(model),
        )
        for model, own in fits.items()
    }
    shown, guess = (
        tests[each] if len(rows) else fits[each][0].train for each in (chosen, "baseline")
    )
    return Evaluation(
        metrics=Metrics(
            task.target.name,
            task.target.kind,
            task.target.metric,
            n_train,
            len(rows),
            chosen,
            {model: own for model, own in models.items() if model not in COMPARISONS},
            _by_class(holdout, tests[chosen], task.target.type, has_intervals=not withheld),
            weighting.basis.method,
            withheld,
        ),
        fit=choice.fit,
        test=weighting.calibrated(tests[chosen]),
        unseen=weighting.calibrated(_unseen(fits[chosen], choice.fit)),
        beats_guessing=_beats_guessing(shown, guess, task, split),
        effective_groups=holdout.effective_groups if len(rows) else 0,
        weighting=weighting,
        comparisons={model: models[model] for model in COMPARISONS if model in fits},
        untuned=[
            model
            for model, own in fits.items()
            if any(plan.is_rival and plan.given for fit in own for plan, _ in fit.members)
        ],
    )


def held_out_table(fits: Fits, weighting: Weighting, task: Task) -> pa.Table:
    tables = []
    for model, own in fits.items():
        if model in COMPARISONS:
            continue
        parts = {"train": own[0].train} if len(own) == 1 else {}
        for part, predictions in (parts | {"test": _tested(own, weighting)}).items():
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


def _tested(fits: Sequence[Fit], weighting: Weighting) -> Predictions:
    held = pool([fit.test for fit in fits])
    return held.only(weighting.weights[held.rows] > 0)


def _unseen(fits: Sequence[Fit], fit: Fit) -> Predictions:
    """A row that no outer fold tests has its prediction from an inner one."""
    held, others = pool([each.test for each in fits]), pool([fit.train, fit.left_out])
    others = others.only(~np.isin(others.rows, held.rows))
    return pool([held, others]) if len(others.rows) else held


def _reason_to_withhold(holdout: Holdout, weighting: Weighting) -> str | None:
    if weighting.basis.misses_much and not weighting.is_own_split:
        return "the labelled documents are no random sample of the corpus"
    return "the test documents are all of one group" if holdout.has_one_group else None


def _intervals(
    holdout: Holdout, variation: Variation, names: Sequence[str]
) -> dict[str, tuple[float, float]]:
    both = zip(names, holdout.intervals(variation), strict=True)
    return {name: tuple(np.clip(ends, *limits(name)).tolist()) for name, ends in both}


def _compare(
    reference: str, varied: Mapping[str, Variation], holdout: Holdout, place: int
) -> dict[str, float]:
    """Each other model's p-value for a difference in one score."""
    return holm(
        {
            model: max(
                paired_p(own.resampled[:, place], varied[reference].resampled[:, place]),
                holdout.p_over_groups(own, varied[reference], place),
            )
            for model, own in varied.items()
            if model != reference
        }
    )


def _by_class(
    holdout: Holdout, test: Predictions, kind: TargetType, *, has_intervals: bool
) -> dict[str, ClassScores]:
    if not ((classes := kind.classes) and len(test.rows)):
        return {}
    truth, predicted = kind.outcomes(holdout.truth), kind.outcomes(test.values)
    right = holdout.weights @ (truth * predicted)
    varied = holdout.vary(partial(f1_by_class, n_classes=len(classes)), test, of_each_class=True)
    shares = [divide(right, holdout.weights @ each, np.nan) for each in (predicted, truth)]
    columns = np.column_stack([*shares, varied.scores, np.clip(holdout.intervals(varied), 0, 1)])
    found = {}
    for place, name in enumerate(classes):
        precision, recall, f1, low, high = (
            None if np.isnan(each) else each for each in columns[place].tolist()
        )
        ends = None if None in (f1, low, high) or not has_intervals else (low, high)
        found[name] = ClassScores(int(truth[:, place].sum()), precision, recall, f1, ends)  # type: ignore[arg-type]
    return found


def _beats_guessing(model: Predictions, baseline: Predictions, task: Task, split: Split) -> bool:
    """Guessing at random beats a constant guess on macro-F1, so the model must beat both."""
    metric, truth = task.target.metric, task.truth[model.rows]
    association = task.target.type.association
    bootstrap = Bootstrap.over(split.groups[model.rows], task.seed)
    own = bootstrap.scores(list({metric, association}), truth, model.values, model.scores)
    constant = bootstrap.scores([metric], truth, baseline.values, baseline.scores)[metric]
    lead = merit(metric, 1) * (own[metric] - constant)
    return interval(lead)[0] > 0 and interval(own[association])[0] > 0
