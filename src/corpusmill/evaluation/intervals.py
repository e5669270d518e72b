"""95% intervals of test scores, which hold for rare classes and for few groups too.

An interval spans several: the percentile bootstrap's; the same with pseudo-counts in the confusion
matrix, since resampling cannot find an error that the test happened to miss; the same with fewer
errors, where the saved model has an easier task on the unlabelled rest; and, where few groups hold
the test, a t interval from the jackknife over groups.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, descending, divide, same_rows
from corpusmill.evaluation.bootstrap import RESAMPLES, Bootstrap
from corpusmill.models.predictions import Predictions
from corpusmill.targets.metrics import Outcome

# Gives some scores for each weighting of the rows, in the shape (weightings, scores).
Measure = Callable[[Outcome], FloatArray]
_ENDS = [0.025, 0.975]
ENOUGH_GROUPS = 50
_MOST_DELETED = 100
# The pseudo-count of a class's hits, misses and false alarms: Jeffreys's prior.
_PRIOR = 0.5
# How many documents' worth of the other labels' results each label of a mean is given.
_LIKE_THE_OTHERS = 3
# A text classifier's errors fall with about this power of the number of its labels.
_LEARNING = 0.3


@dataclass(frozen=True)
class Variation:
    """One model's scores, and what they would be in other samples. The last axis is the score."""

    scores: FloatArray
    resampled: FloatArray
    smoothed: FloatArray
    eased: FloatArray
    # Without each group in turn. It has no rows where groups are many.
    jackknifed: FloatArray


@dataclass(frozen=True)
class Holdout:
    """The test rows, and how they stand for the corpus."""

    truth: FloatArray
    weights: FloatArray
    groups: IntArray
    # The classes that any document is labelled with.
    classes: IntArray
    seed: int
    # For each resample, a factor on each class's weights, where its share is only estimated.
    class_factors: FloatArray | None = None
    # The share of the corpus, apart from its sample, that has been chosen for labelling.
    chosen_share: float = 0
    # The tested model's labels, as a share of those of the model that predicts the rest.
    trained_share: float = 1

    @cached_property
    def effective_groups(self) -> float:
        """The number of equal groups that would tell as much (Kish)."""
        sizes = np.unique(self.groups, return_counts=True)[1]
        return float(sizes.sum() ** 2 / (sizes**2).sum())

    @property
    def has_one_group(self) -> bool:
        return len(np.unique(self.groups)) == 1

    def vary(self, measure: Measure, predicted: Predictions, *, of_each_class: bool) -> Variation:
        """A mean over many classes gets a smaller prior in each, lest they add up to a bias."""
        seen = Outcome(self.truth, predicted.values, predicted.scores, self.weights[None])
        wider, chance = self._with_pseudo_rows(seen), np.random.default_rng(self.seed)
        prior = _PRIOR * (1 if of_each_class else min(1, 4 / max(len(self.classes), 1)))
        pseudo_counts = chance.gamma(prior, size=(RESAMPLES, 3 * len(self.classes)))
        size = len(self.truth)
        padding = self._unseen_labels(seen, chance) if seen.truth.ndim > 1 else None
        # The best case has the pseudo-hits, but no pseudo-error to undo its allowance.
        easing = np.append(self._easing(predicted), same_rows(wider.truth, wider.prediction)[size:])
        resampled, smoothed, eased, start = [], [], [], 0
        for counts in Bootstrap.over(self.groups, self.seed).weights():
            batch, start = slice(start, start + len(counts)), start + len(counts)
            weights = np.hstack([counts, pseudo_counts[batch]]) * wider.weights
            if self.class_factors is not None:
                weights *= self.class_factors[batch, wider.truth.astype(int)]
            wider = replace(wider, padding=None if padding is None else padding[batch])
            resampled.append(measure(replace(seen, weights=weights[:, :size])))
            if len(self.classes):
                smoothed.append(measure(replace(wider, weights=weights)))
            if self.chosen_share or self.trained_share < 1 or padding is not None:
                eased.append(measure(replace(wider, weights=weights * easing)))
        scores = measure(seen)
        kept = self._without_each_group()
        jackknifed = (
            measure(replace(seen, weights=kept * self.weights)) if len(kept) else scores[:0]
        )
        draws = [np.vstack(each or resampled) for each in (resampled, smoothed, eased)]
        return Variation(scores[0], draws[0], draws[1], draws[2], jackknifed)

    def intervals(self, variation: Variation) -> FloatArray:
        """Of shape (scores, 2). They may pass a score's own limits."""
        ends = [
            _quantiles(each) for each in (variation.resampled, variation.smoothed, variation.eased)
        ]
        # A mean of F1 over many rare classes is biased low, and as much again in a resample.
        bias = np.fmax(variation.scores - variation.smoothed.mean(axis=0), 0)
        ends[1][1] += 2 * bias * (1 - 3 / max(len(self.classes), 3))
        margin = self._t() * _standard_error(variation.jackknifed)
        ends.append(variation.scores + np.array([-margin, margin]))
        return np.column_stack([np.fmin.reduce(ends)[0], np.fmax.reduce(ends)[1]])

    def p_over_groups(self, first: Variation, second: Variation, place: int) -> float:
        """Of the difference in one score, by a paired t test. It is 0 where groups are many."""
        from scipy.special import stdtr

        error = _standard_error(first.jackknifed - second.jackknifed)[place]
        difference = abs(first.scores[place] - second.scores[place])
        return float(2 * stdtr(self._freedom, -difference / error)) if error else 0.0

    @property
    def _freedom(self) -> float:
        return max(self.effective_groups - 1, 1)

    def _t(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self._freedom, _ENDS[1]))

    def _easing(self, predicted: Predictions) -> FloatArray:
        """A factor on each row's weight that gives the best case for the unlabelled rest.

        Each chosen document took an error with it, or for a number one of the widest ranges, and
        the saved model gained from the test rows' labels.
        """
        shares = self.weights / self.weights.sum()
        if not len(self.classes):
            order = descending(np.ptp(predicted.certainty, axis=1), 9)
            taken = order[shares[order].cumsum() <= min(self.chosen_share, 0.5)]
            return np.where(np.isin(np.arange(len(order)), taken), 0.0, 1.0)
        is_wrong = ~same_rows(predicted.values, self.truth)
        left = self.trained_share**_LEARNING - divide(self.chosen_share, shares @ is_wrong)
        return np.where(is_wrong, max(left, 0), 1.0)

    def _without_each_group(self) -> FloatArray:
        distinct, units, sizes = np.unique(self.groups, return_inverse=True, return_counts=True)
        if self.effective_groups >= ENOUGH_GROUPS or len(distinct) == 1:
            return np.empty((0, len(units)))
        # Beside a few large groups, the many small ones are deleted several at a time.
        ranks = np.argsort(np.argsort(-sizes, kind="stable"))
        half = _MOST_DELETED // 2
        merged = np.where(ranks < half, ranks, half + ranks % half)[units]
        return (merged != np.unique(merged)[:, None]).astype(float)

    def _unseen_labels(self, seen: Outcome, chance: np.random.Generator) -> FloatArray:
        """Draws of `Outcome.padding`, of shape (resamples, 3, labels).

        A label that the test hardly has scores 0, though it may do as well as the others. So each
        gets a few hits, misses and false alarms, at the labels' mean recall and precision.
        """
        hits, *totals = (each[0] * len(seen.truth) for each in seen.margins)

        def mean_rate(sizes: FloatArray) -> FloatArray:
            """It is itself unsure, as a rate in its effective number of documents would be."""
            weights = 1 / (1 + sizes)
            weights *= divide(weights @ sizes, weights**2 @ sizes)
            return chance.beta(
                weights @ hits + _PRIOR, weights @ (sizes - hits) + _PRIOR, RESAMPLES
            )

        recall, precision = map(mean_rate, totals)
        mix = np.column_stack(
            [recall * precision, (1 - recall) * precision, recall * (1 - precision)]
        )
        counts = _LIKE_THE_OTHERS * mix / mix.sum(axis=1, keepdims=True)
        is_used = np.isin(np.arange(len(hits)), self.classes)
        return chance.gamma(counts[:, :, None] * is_used) / len(seen.truth)

    def _with_pseudo_rows(self, seen: Outcome) -> Outcome:
        """Each class gets a hit, a miss and a false alarm, against its likeliest rival."""
        if not len(self.classes):
            return seen
        if seen.truth.ndim > 1:
            return self._with_pseudo_labels(seen)
        assert seen.class_scores is not None
        size = int(max(self.classes.max(), seen.prediction.max())) + 1
        table = np.zeros((size, size))
        np.add.at(table, (seen.truth.astype(int), seen.prediction.astype(int)), 1)
        sizes, own = table.sum(axis=1), self.classes
        closeness = (table + table.T + sizes / (1 + sizes.sum()))[np.ix_(own, own)]
        rivals = own[(closeness - np.diag(np.full(len(own), np.inf))).argmax(axis=1)]
        truth, prediction = np.concatenate([own, own, rivals]), np.concatenate([own, rivals, own])
        totals = np.bincount(seen.truth.astype(int), self.weights, size)
        weights = np.where(sizes > 0, totals / np.maximum(sizes, 1), self.weights.mean())
        scores = seen.class_scores
        # A pseudo-row has the scores of the row that is most like its prediction.
        leads = scores - scores.mean(axis=1, keepdims=True)
        likest = leads.argmax(axis=0)[prediction] if scores.shape[1] > 1 else 0 * prediction
        return Outcome(
            np.append(seen.truth, truth),
            np.append(seen.prediction, prediction),
            np.vstack([scores, scores[likest]]),
            np.append(self.weights, weights[truth])[None],
        )

    def _with_pseudo_labels(self, seen: Outcome) -> Outcome:
        """The same, for labels that have no rivals."""
        given = np.eye(seen.truth.shape[1])[self.classes]
        return Outcome(
            np.vstack([seen.truth, given, given, 0 * given]),
            np.vstack([seen.prediction, given, 0 * given, given]),
            None,
            np.append(self.weights, np.full(3 * len(given), self.weights.mean()))[None],
        )


def _quantiles(draws: FloatArray) -> FloatArray:
    """A score that some draws leave undefined goes by the others, and by none if all do."""
    columns = (column[~np.isnan(column)] for column in draws.T)
    return np.array([np.quantile(each, _ENDS) if len(each) else [np.nan] * 2 for each in columns]).T


def _standard_error(jackknifed: FloatArray) -> FloatArray:
    if not len(jackknifed):
        return np.zeros(jackknifed.shape[1])
    return np.sqrt((len(jackknifed) - 1) * jackknifed.var(axis=0))
