"""Predicts each passage of a document, by a model that never saw that document.

A document's score is the mean of its passages', so one passage's swings more. Its probabilities and
ranges are therefore learned anew, from the passages of training documents that were held out.
"""

from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import Column, FloatArray, IntArray, is_known
from corpusmill.features.feature_set import FeatureSet
from corpusmill.models.cross_fitting import refit_on
from corpusmill.models.fits import Fit
from corpusmill.models.predictions import OutputModel, Predictions, pool
from corpusmill.models.saved.model import Model
from corpusmill.preprocessing.scaling import Preprocessing
from corpusmill.preprocessing.split import Split
from corpusmill.preprocessing.task import Task
from corpusmill.targets.target import Target

# With less of the blend than this, the text's members have no weights to speak of.
_LEAST_SHARE = 0.3


@dataclass(frozen=True)
class PassageModel:
    target: Target
    # For the passages of unlabelled documents.
    model: Model
    vocabularies: dict[str, Column]
    # For those of the labelled documents, and the row of each document's first.
    labelled: Predictions
    starts: dict[str, int]


def fit_passage_model(
    task: Task, preprocessing: Preprocessing, fit: Fit, split: Split
) -> PassageModel:
    rows = np.arange(len(task.truth))
    owners, waiting = task.features.for_passages(rows), rows
    found: list[Predictions] = []
    fit = _of_the_text(fit.for_cross_fitting or fit, task.features)

    def predict(training: IntArray, held: IntArray) -> Model:
        model = refit_on(task, preprocessing, fit, task.labelled(training))
        passages = model.predict(task.features.take(held).by_passage())
        found.append(replace(passages, rows=np.flatnonzero(np.isin(owners, held))))
        return model

    for fold in (*split.outer, *split.outer[0].inner):
        unseen = np.union1d(fold.held, getattr(fold, "left_out", rows[:0]))
        if len(held := np.intersect1d(unseen, waiting)) and len(task.labelled(fold.train)):
            predict(fold.train, held)
            waiting = np.setdiff1d(waiting, held)
    whole = predict(rows, waiting)
    scores: FloatArray = pool(found).scores
    truth = task.truth[owners]
    teaches = is_known(truth) & np.isin(owners, np.setdiff1d(split.described, waiting))
    output = OutputModel.learn(scores[teaches], truth[teaches], task.target)
    model = replace(whole, output_model=output)
    starts = dict(zip(task.features.ids, owners.searchsorted(rows).tolist(), strict=True))
    return PassageModel(
        task.target,
        model,
        task.features.vocabularies,
        output.read(np.arange(len(owners)), scores),
        starts,
    )


def _of_the_text(fit: Fit, features: FeatureSet) -> Fit:
    """The model without what is the same for all of a document's passages, such as its markup."""
    own = set(features.passages.parts if features.passages else ())
    if fit.combiner is None:
        [(plan, candidate)] = fit.members
        parts = [part for part in plan.blocks or features.parts if part in own] or sorted(own)
        return replace(fit, members=[(replace(plan, blocks=parts), candidate)])
    kept = np.flatnonzero([own.issuperset(plan.blocks or [""]) for plan, _ in fit.members])
    blend = fit.combiner.blend.among(kept)
    if sum(blend.shares) >= _LEAST_SHARE:
        members = [fit.members[place] for place in kept]
        return replace(fit, members=members, combiner=replace(fit.combiner, blend=blend))
    by_words = (fit.members[place] for place in kept if fit.members[place][0].blocks == ["words"])
    return replace(fit, members=[next(by_words, fit.members[kept[0]])], combiner=None)
