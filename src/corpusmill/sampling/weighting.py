"""What follows from a target's basis for its test scores and its probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, IntArray, divide
from corpusmill.models.predictions import Predictions
from corpusmill.sampling.basis import Basis
from corpusmill.sampling.sample import Sample
from corpusmill.targets.calibration import Probabilities, learn_probabilities

_FEWEST_TO_RECALIBRATE = 30
_MIXES = 1000


@dataclass(frozen=True)
class Weighting:
    basis: Basis
    # Each labelled document's weight as a test row. With 0 it is not scored.
    weights: FloatArray
    # Draws of a factor on each class's weights, where the classes' shares are estimates.
    class_factors: FloatArray | None
    # Turns the probabilities of the labelled mix into those of the corpus.
    recalibration: Probabilities | None
    is_own_split: bool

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
    recalibration = None
    if sample.target.classes and (basis.is_weighted or basis.n_chosen or basis.n_set_aside):
        own = out_of_fold.only(weights[out_of_fold.rows] > 0)
        if len(own.rows) >= _FEWEST_TO_RECALIBRATE and basis.n_unlabelled:
            recalibration = learn_probabilities(
                np.log(np.maximum(own.certainty, 1e-300)),
                sample.truth[places[own.rows]].astype(int),
                len(sample.target.classes),
                # The probabilities are for the documents other than the labelled one itself.
                np.maximum(weights[own.rows] - 1, 0.5),
            )
    if is_own_split or basis.method in ("none", "counted"):
        return Weighting(basis, (~is_chosen).astype(float), None, recalibration, is_own_split)
    weights = weights / weights.max() if basis.is_weighted else np.sign(weights)
    factors = _class_factors(sample, seed) if sample.is_by_class else None
    return Weighting(basis, weights, factors, recalibration, is_own_split)


def _class_factors(sample: Sample, seed: int) -> FloatArray:
    members, expected = sample.outcomes[sample.rows], sample.expected[sample.rows]
    errors = (expected - members @ (sample.class_means @ expected)) @ sample.unmixing
    totals, covariance = (
        sample.weights[sample.rows] @ members,
        (errors.T * sample.variance_factors) @ errors,
    )
    drawn = np.random.default_rng(seed).multivariate_normal(
        totals, covariance, _MIXES, check_valid="ignore"
    )
    return divide(np.maximum(drawn, members.sum(axis=0)), totals, 1.0)
