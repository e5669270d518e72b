"""Tunes one model on an outer fold's training rows, then predicts its test rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.corpus.targets import Target
from corpusmill.errors import UserError
from corpusmill.metrics import best, merit
from corpusmill.models.fitting import Trainer
from corpusmill.models.learner import Form, Settings
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.predictions import Predictions, Reader
from corpusmill.models.registry import LEARNERS, ModelPlan
from corpusmill.prepare.scaling import Scaling
from corpusmill.prepare.selection import Selection
from corpusmill.prepare.split import Fold
from corpusmill.prepare.task import Preparation, Task

_MOST_EXTENSIONS = 6


@dataclass(frozen=True)
class PreparedFold:
    fold: Fold
    scaling: Scaling
    selection: Selection


@dataclass(frozen=True)
class Candidate:
    form: Form
    k: int | None
    settings: Settings

    def parameters(self, target: Target) -> Settings:
        """All that tuning chose, for people to read."""
        form = {"form": self.form} if target.kind == "ordinal" else {}
        return self.settings | form | ({"k": self.k} if self.k else {})


@dataclass(frozen=True)
class Fit:
    model: str
    candidate: Candidate
    tried: list[tuple[Candidate, float]]
    reader: Reader
    train: Predictions
    test: Predictions
    left_out: Predictions


def out_of_fold(task: Task, inner: Sequence[Fold]) -> OutOfFold:
    held = [task.labelled(fold.held) for fold in inner]
    if sum(len(rows) > 0 for rows in held) < 2:
        raise UserError(
            f"The training documents with a label for {task.target.name} all lie in one fold, so "
            "no model can be tuned.\nLabel more documents for it, in more than one group or fold."
        )
    rows = np.concatenate(held)
    folds = np.repeat(np.arange(len(held)), list(map(len, held)))
    return OutOfFold(task.target, rows, folds, task.truth[rows])


def tune(plan: ModelPlan, task: Task, folds: Sequence[PreparedFold]) -> Fit:
    """`folds` are the inner folds and then the outer one, which plays no part in any choice."""
    *inner, outer = folds
    pooled = out_of_fold(task, [each.fold for each in inner])
    tried: list[tuple[Candidate, float]] = []
    scores: list[FloatArray] = []
    candidates, winner = _grid(plan, task), 0
    for _ in range(1 + _MOST_EXTENSIONS):
        by_fold = [_held_scores(plan.name, task, each, candidates) for each in inner]
        for candidate, parts in zip(candidates, zip(*by_fold, strict=True), strict=True):
            scores.append(np.concatenate(parts))
            tried.append((candidate, pooled.score(scores[-1])))
        winner = best(task.target.metric, [value for _, value in tried])
        if not (candidates := list(_beyond_the_edge(plan, tried, winner, task.target.metric))):
            break
    candidate, reader = tried[winner][0], pooled.reader(scores[winner])
    unseen = np.setdiff1d(np.arange(len(task.truth)), outer.fold.train)
    final = replace(outer, fold=Fold(outer.fold.train, unseen))
    [unseen_scores] = _held_scores(plan.name, task, final, [candidate])
    predictions = reader.read(task.labelled(unseen), unseen_scores)
    is_test = np.isin(predictions.rows, outer.fold.held)
    train, test, left_out = (
        pooled.predictions(scores[winner]),
        predictions.only(is_test),
        predictions.only(~is_test),
    )
    return Fit(plan.name, candidate, tried, reader, train, test, left_out)


def _grid(plan: ModelPlan, task: Task) -> list[Candidate]:
    parameters = LEARNERS[plan.name].parameters
    axes = {name: each.values for name, each in parameters.items() if each.values} | plan.given
    sizes: Sequence[int | None] = task.selecting.k or [None]
    return [
        Candidate(form, k, dict(zip(axes, values, strict=True)))
        for k, form, *values in product(sizes, plan.forms, *axes.values())
    ]


def _beyond_the_edge(
    plan: ModelPlan, tried: list[tuple[Candidate, float]], winner: int, metric: str
) -> Iterator[Candidate]:
    """A step further along each default grid that is still improving at its end."""
    leader, lead = tried[winner]
    for name, parameter in LEARNERS[plan.name].parameters.items():
        if parameter.step is None or name in plan.given or name not in leader.settings:
            continue

        def with_value(value: float, name: str = name) -> Candidate:
            return Candidate(leader.form, leader.k, leader.settings | {name: value})

        line = {
            each.settings[name]: merit(metric, value)
            for each, value in tried
            if each == with_value(each.settings[name])
        }
        value = leader.settings[name]
        if sorted(line.values())[-2:].count(merit(metric, lead)) > 1:
            continue
        known = [*line, *parameter.values]
        further = value * parameter.step if value == max(known) else value / parameter.step
        further = int(further) if isinstance(value, int) else float(f"{further:.2g}")
        if value in (min(known), max(known)) and further > 0:
            yield with_value(further)


def _held_scores(
    model: str, task: Task, prepared: PreparedFold, candidates: Sequence[Candidate]
) -> list[FloatArray]:
    """Each candidate's scores for the fold's held rows, from a fit to its training rows."""
    train, held = task.training(prepared.fold.train), task.labelled(prepared.fold.held)
    scaled = [prepared.scaling.apply(task.features.take(rows)) for rows in (train, held)]
    alike = defaultdict(list)
    for place, candidate in enumerate(candidates):
        alike[candidate.k, candidate.form].append(place)
    scores: dict[int, FloatArray] = {}
    for (k, form), places in alike.items():
        preparation = Preparation(prepared.scaling, prepared.selection.columns(k))
        train_matrix, held_matrix = map(preparation.narrow, scaled)
        settings = [candidates[place].settings for place in places]
        swept = Trainer.of(task, train, train_matrix, form).sweep(
            LEARNERS[model], held_matrix, settings
        )
        scores |= dict(zip(places, swept, strict=True))
    return [scores[place] for place in range(len(candidates))]
