"""How far a prediction can be trusted, learned from out-of-fold scores."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from corpusmill.arrays import FloatArray, IntArray, divide
from corpusmill.targets.logistic import fit_by_label

COVERAGE = 0.9
_ROWS_PER_BAND = 100
_MOST_BANDS = 5
# A range changes in about twice so many steps.
_STEPS = 40
_FEWEST_FOR_A_SLOPE = 30


def softmax(scores: FloatArray, axis: int = 1) -> FloatArray:
    """`axis` is that of the classes. Solvers put them first, which is several times as fast."""
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers


@dataclass(frozen=True)
class Probabilities:
    """A softmax of the scores, with one slope and a bias for each class."""

    slope: float
    biases: FloatArray
    kind: Literal["probabilities"] = "probabilities"

    def apply(self, scores: FloatArray) -> FloatArray:
        return softmax(self.slope * _per_class(scores, len(self.biases)) + self.biases)

    def correct(self, probabilities: FloatArray) -> FloatArray:
        """As a second calibration, whose scores are the logarithms of the first's results."""
        return self.apply(np.log(np.maximum(probabilities, 1e-300)))

    def after(self, first: "Calibration") -> "Probabilities":
        """The one calibration that does what `correct` does to the first's results."""
        assert isinstance(first, Probabilities)
        return Probabilities(self.slope * first.slope, self.slope * first.biases + self.biases)


@dataclass(frozen=True)
class Ranges:
    """How far below and above a score the truth tends to lie, in bands of the score."""

    edges: FloatArray
    offsets: FloatArray
    kind: Literal["ranges"] = "ranges"

    def apply(self, scores: FloatArray) -> FloatArray:
        return scores + self.offsets[np.searchsorted(self.edges, scores[:, 0])]


@dataclass(frozen=True)
class Sigmoids:
    """A probability for each label by itself. The arrays have a column for each label.

    Its log odds are linear in the score, and in the arcsinh of the standardised score. The second
    suits a least-squares model, whose scores are nearer to probabilities than to log odds.
    """

    centres: FloatArray
    spreads: FloatArray
    # A row for the arcsinh, and one for the score.
    slopes: FloatArray
    biases: FloatArray
    kind: Literal["sigmoids"] = "sigmoids"

    def apply(self, scores: FloatArray) -> FloatArray:
        from scipy.special import expit

        return expit(self.log_odds(scores, scores))

    def log_odds(self, scores: FloatArray, linear: FloatArray) -> FloatArray:
        curved = _curved(scores, self.centres, self.spreads)
        return curved * self.slopes[0] + linear * self.slopes[1] + self.biases

    def correct(self, probabilities: FloatArray) -> FloatArray:
        """As a second calibration, whose scores are the log odds of the first's results."""
        return self.apply(_log_odds(probabilities))

    def after(self, first: "Calibration") -> "Sigmoids":
        """The one calibration that does what `correct` does to the first's results."""
        assert isinstance(first, Sigmoids)
        assert not self.slopes[0].any()
        slopes, biases = self.slopes[1] * first.slopes, self.slopes[1] * first.biases + self.biases
        return replace(first, slopes=slopes, biases=biases)


@dataclass(frozen=True)
class Uncalibrated:
    """Without labels, no probability can be known."""

    kind: Literal["uncalibrated"] = "uncalibrated"

    def apply(self, scores: FloatArray) -> FloatArray:
        return np.full(scores.shape, np.nan)


Calibration = Annotated[
    Probabilities | Ranges | Sigmoids | Uncalibrated, Field(discriminator="kind")
]
Recalibration = Annotated[Probabilities | Sigmoids, Field(discriminator="kind")]


def _curved(scores: FloatArray, centres: FloatArray, spreads: FloatArray) -> FloatArray:
    return np.arcsinh((scores - centres) / spreads)


def _log_odds(probabilities: FloatArray) -> FloatArray:
    inside = np.clip(probabilities, 1e-15, 1 - 1e-15)
    return np.log(inside / (1 - inside))


def learn_sigmoids(
    scores: FloatArray,
    truth: FloatArray,
    weights: FloatArray | None = None,
    linear: FloatArray | None = None,
) -> Sigmoids:
    """`linear` takes the scores' place in the linear term, and may count against a label."""
    centres, spreads = scores.mean(axis=0), scores.std(axis=0)
    # A label that was never learned has one score, and borrows the others' scale.
    spreads = np.where(spreads > 1e-9, spreads, spreads.max() + 1e-9)
    features = [_curved(scores, centres, spreads), scores if linear is None else linear]
    return Sigmoids(centres, spreads, *fit_by_label(features, truth, weights, 1 + (linear is None)))


def relearn_sigmoids(probabilities: FloatArray, truth: FloatArray, weights: FloatArray) -> Sigmoids:
    slopes, biases = fit_by_label([_log_odds(probabilities)], truth, weights, 1)
    return Sigmoids(0 * biases, np.ones(len(biases)), np.vstack([0 * slopes, slopes]), biases)


def _per_class(scores: FloatArray, n_classes: int) -> FloatArray:
    """Scores of shape (documents, classes). One number on a scale scores each by nearness."""
    return scores if scores.shape[1] > 1 else -((scores - np.arange(n_classes)) ** 2)


def learn_probabilities(
    scores: FloatArray, truth: IntArray, n_classes: int, weights: FloatArray | None = None
) -> Probabilities:
    from scipy.optimize import minimize

    size, scores = len(scores), _per_class(scores, n_classes)
    scores = scores - scores.mean(axis=1, keepdims=True)
    spread = scores.std() or 1.0
    # As in Platt's method, one doubtful row keeps a faultless sample from giving certainty.
    wanted = (np.eye(n_classes)[truth] * size + 1 / n_classes) / (size + 1)
    counts = np.ones(size) if weights is None else weights / weights.mean()
    standard, wanted = (np.ascontiguousarray(each.T) for each in (scores / spread, wanted))
    wanted *= counts

    def loss(parameters: FloatArray) -> tuple[float, FloatArray]:
        slope, biases = parameters[0], parameters[1:]
        shares = softmax(slope * standard + biases[:, None], axis=0)
        excess = shares * counts - wanted
        value = float(0.05 * biases @ biases - np.vdot(wanted, np.log(np.maximum(shares, 1e-300))))
        gradient = np.append(np.vdot(excess, standard), excess.sum(axis=1) + 0.1 * biases)
        return value / size, gradient / size

    bounds = [(0, None), *[(None, None)] * n_classes]
    found = minimize(loss, np.eye(n_classes + 1)[0], jac=True, method="L-BFGS-B", bounds=bounds).x
    return Probabilities(float(found[0] / spread), found[1:])


def learn_ranges(scores: FloatArray, truth: FloatArray) -> Ranges:
    """Errors tend to grow with the value, so they are taken relative to their typical size there.

    Their shape may change too, so each broad band of the score has its own quantiles.
    """
    distinct, errors = np.unique(scores), truth - scores
    bands = int(np.clip(len(distinct) // _ROWS_PER_BAND, 1, _MOST_BANDS))
    borders = np.quantile(distinct, np.arange(1, bands) / bands)
    band, tails = np.searchsorted(borders, scores), [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    ends = distinct[[0, -1]]
    sizes = _sizes_at_ends(scores, np.abs(errors))
    relative = errors / np.interp(scores, ends, sizes)
    # Weibull's quantiles are those that a new row falls within at the stated rate.
    quantiles = np.array(
        [np.quantile(relative[band == each], tails, method="weibull") for each in range(bands)]
    )
    steps = np.arange(1, _STEPS) / _STEPS
    # The line runs on a little past the scores seen, since new ones will too.
    places = ends[0] + np.ptp(ends) * np.append(steps, [1, 1.5, 2, 3])
    edges = np.unique([*borders, *np.quantile(distinct, steps), *places])
    middles = (np.append(ends[0], edges) + np.append(edges, edges[-1])) / 2
    typical = np.maximum(
        sizes[0] + np.diff(sizes) * divide(middles - ends[0], np.ptp(ends)), sizes.min()
    )
    offsets = quantiles[np.searchsorted(borders, middles)] * typical[:, None]
    return Ranges(edges, offsets)


def _sizes_at_ends(scores: FloatArray, sizes: FloatArray) -> FloatArray:
    """The mean size of an error at the lowest and the highest score, with a line between them."""
    from scipy.optimize import nnls

    if len(scores) < _FEWEST_FOR_A_SLOPE or not (np.ptp(scores) and sizes.any()):
        return np.ones(2)
    along = (scores - scores.min()) / np.ptp(scores)
    shares, found = np.column_stack([1 - along, along]), np.full(2, sizes.mean())
    for _ in range(5):  # each row counts by its own size, as in a gamma regression
        typical = shares @ found
        found = np.maximum(nnls(shares / typical[:, None], sizes / typical)[0], sizes.mean() / 100)
    return found
