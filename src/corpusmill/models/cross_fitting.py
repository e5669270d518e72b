"""The chosen model, fitted again without the labels that a use of it must not depend on.

Estimates compare predictions for labelled and unlabelled documents. That is fair only if both come
from the same models, and none from a model that saw the document's label. So there is one for each
fold of the whole corpus.

Rounds by uncertainty go by a model that saw no test label. One that did would pick the documents
that contradict the test rows, and training on those lowers the test score.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from corpusmill.arrays import Column, FloatArray, IntArray
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.fingerprints import stable_hash
from corpusmill.models.fits import Fit
from corpusmill.models.refitting import Refitter
from corpusmill.models.saved.model import Model
from corpusmill.preprocessing.scaling import Preprocessing, lenient
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.target import Target

# More labels need fewer folds, since the model then loses little without some of them.
_FEWEST_FOLDS, _MOST_FOLDS, _LABELS_TIMES_FOLDS = 2, 5, 6000
# A member with less of the blend than this is not worth its fits.
_LEAST_SHARE = 0.05


@dataclass(frozen=True)
class CrossFitted:
    target: Target
    # The labelled documents' terms, to which any features must be aligned.
    vocabularies: dict[str, Column]
    # Neither is fitted if every document is labelled; nor are folds, if one holds all the labels.
    folds: list[Model]
    without_test: Model | None
    seed: int

    def expect(self, features: FeatureSet) -> FloatArray:
        """Each class's probability, or the number, in the shape (documents, classes or 1)."""
        expected = np.zeros((len(features.ids), len(self.target.classes) or 1))
        places = _folds_of(features.ids, len(self.folds), self.seed) if self.folds else None
        for place, fold in enumerate(self.folds):
            if len(rows := np.flatnonzero(places == place)):
                found = fold.predict(features.take(rows))
                expected[rows] = self.target.type.expected(found.values, found.certainty)
        return expected

    def uncertainty(self, features: FeatureSet) -> FloatArray:
        if self.without_test is None or not features.ids:
            return np.zeros(len(features.ids))
        found = self.without_test.predict(features)
        return self.target.type.uncertainty(found.values, found.certainty)


def cross_fit(
    task: Task, preprocessing: Preprocessing, fit: Fit, training: IntArray
) -> CrossFitted:
    labelled = task.labelled(np.arange(len(task.truth)))
    count = int(np.clip(_LABELS_TIMES_FOLDS // len(labelled), _FEWEST_FOLDS, _MOST_FOLDS))
    places = _folds_of(task.features.ids, count, task.seed)[labelled]
    refit = partial(refit_on, task, preprocessing, fit)
    folds = [
        refit(labelled[places != place]) for place in track(range(count), "fold") if np.ptp(places)
    ]
    return CrossFitted(
        task.target, task.features.vocabularies, folds, refit(task.labelled(training)), task.seed
    )


def refit_on(task: Task, preprocessing: Preprocessing, fit: Fit, rows: IntArray) -> Model:
    """It takes features that have the task's own terms."""
    own = replace(task, features=task.features.take(rows), truth=task.truth[rows])
    refitter = Refitter(own, lenient(preprocessing, preprocessing))
    return refitter.model(_linear_part(fit.for_cross_fitting or fit))


def _folds_of(ids: list[str], count: int, seed: int) -> IntArray:
    return np.array([stable_hash(f"{seed}:cross:{id}") % count for id in ids], dtype=int)


def _linear_part(fit: Fit) -> Fit:
    """A stack without its trees, which remember their training rows, and its slightest members."""
    if fit.combiner is None:
        return fit
    shares = np.array(fit.combiner.blend.shares)
    kept = np.flatnonzero(shares >= min(_LEAST_SHARE, shares.max()))
    combiner = replace(
        fit.combiner,
        blend=fit.combiner.blend.among(kept),
        trees=[],
        scaling=fit.combiner.scaling.only([]),
        tree_share=0,
    )
    return replace(fit, members=[fit.members[place] for place in kept], combiner=combiner)
