"""What follows from a target's basis for its test scores and its probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray, divide
from corpusmill.models.predictions import Predictions
from corpusmill.sampling.basis import Basis
from corpusmill.sampling.sample import CROSS_FITTING, Sample
from corpusmill.targets.calibration import Recalibration

_FEWEST_TO_RECALIBRATE = 30
_MIXES = 1000
# A class that is within this part of its labelled share counts as having that share.
_SLIGHT = 0.1


@dataclass(frozen=True)
class Weighting:
    basis: Basis
    # Each labelled document's weight as a test row. With 0 it is not scored.
    weights: FloatArray
    # Draws of a factor on each class's weights, where the classes' shares are estimates.
    class_factors: FloatArray | None
    # Turns the probabilities of the labelled mix into those of the corpus.
    recalibration: Recalibration | None
    is_own_split: bool

    @property
    def is_even(self) -> bool:
        return bool(np.isin(self.weights, (0, 1)).all())

    def calibrated(self, predictions: Predictions) -> Predictions:
        if self.recalibration is None:
            return predictions
        return replace(predictions, certainty=self.recalibration.correct(predictions.certainty))


def weigh_labels(
    basis: Basis,
    sample: Sample,
    places: IntArray,
    is_chosen: BoolArray,
    out_of_fold: Predictions,
    *,
    is_own_split: bool,
    seed: int,
) -> Weighting:
    """`places` has each labelled document's row in the sample.

    A test part of the user's own is scored as it stands, so that it can be compared with others'.
    """
    weights = sample.weights[places]
    mix, recalibration = _Mix.of(sample, seed) if sample.is_by_class else None, None
    own = out_of_fold.only(weights[out_of_fold.rows] > 0)
    is_another_mix = basis.is_weighted or basis.n_chosen or basis.n_set_aside
    if is_another_mix and len(own.rows) >= _FEWEST_TO_RECALIBRATE and basis.n_unlabelled:
        truth = sample.truth[places[own.rows]]
        # The probabilities are for the documents other than the labelled one itself.
        in_rest = mix.in_rest()[truth.astype(int)] if mix else weights[own.rows] - 1
        recalibration = sample.target.type.learn_recalibration(
            own.certainty, truth, np.maximum(in_rest, 0.5)
        )
    if is_own_split or basis.method in ("none", "counted"):
        return Weighting(basis, (~is_chosen).astype(float), None, recalibration, is_own_split)
    factors, is_weighted = mix.factors() if mix else (None, basis.is_weighted)
    weights = weights / weights.max() if is_weighted else np.sign(weights)
    return Weighting(basis, weights, factors, recalibration, is_own_split)


@dataclass(frozen=True)
class _Mix:
    """How many documents of each class the corpus has, where the labels were drawn by class."""

    labelled: FloatArray
    estimated: FloatArray
    errors: FloatArray
    # Draws around the estimate, of shape (_MIXES, classes).
    drawn: FloatArray

    @classmethod
    def of(cls, sample: Sample, seed: int) -> "_Mix":
        members, expected = sample.outcomes[sample.rows], sample.expected[sample.rows]
        errors = (expected - members @ (sample.class_means @ expected)) @ sample.unmixing
        totals = sample.weights[sample.rows] @ members
        covariance = CROSS_FITTING * (errors.T * sample.variance_factors) @ errors
        drawn = np.random.default_rng(seed).multivariate_normal(
            totals, covariance, _MIXES, check_valid="ignore"
        )
        return cls(members.sum(axis=0), totals, np.sqrt(np.abs(covariance.diagonal())), drawn)

    def factors(self) -> tuple[FloatArray, bool]:
        """And whether to weigh the classes: not where the corpus may have the labels' mix."""
        even = self.labelled * self.estimated.sum() / self.labelled.sum()
        margins = np.maximum(2 * self.errors, _SLIGHT * even)
        is_weighted = bool((np.abs(self.estimated - even) > margins).any())
        used = self.estimated if is_weighted else even
        return divide(np.maximum(self.drawn, self.labelled), used, 1.0), is_weighted

    def in_rest(self) -> FloatArray:
        """For a label of each class, the unlabelled documents that it stands for.

        It is the mean of the draws that are possible, so that an unsure estimate of none does not
        rule a class out.
        """
        rest = self.drawn - self.labelled
        is_possible = rest > 0
        means = divide((rest * is_possible).sum(axis=0), is_possible.sum(axis=0))
        return divide(means, self.labelled)
