"""The elastic net along a path of penalties, solved on a working set of columns."""

import warnings

import numpy as np

from corpusmill.arrays import FloatArray, Sparse

_FEWEST_ADDED = 200
_MOST_ROUNDS = 20
# An order of entry needs no exact weights. On texts, this finds 97% of the exact path's first
# thousand columns in a tenth of the time.
_ROUGH = {"tol": 1e-2, "max_iter": 10}


def entry_alphas(values: Sparse, target: FloatArray) -> FloatArray:
    """For each column, the L1 penalty below which it would get a weight if it were alone."""
    return np.abs((target - target.mean()) @ values) / len(target)


class NetPath:
    """Solves each penalty from the last one's solution.

    Few of a text's terms ever get a weight, so the solver sees only those that have one and
    those that most break the conditions for an optimum, until none does.
    """

    def __init__(self, values: Sparse, target: FloatArray) -> None:
        self._columns, self._target = values.tocsc(), target
        self.weights, self.intercept = np.zeros(values.shape[1]), float(target.mean())

    def solve(self, alpha: float, l1_ratio: float, *, roughly: bool = False) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import ElasticNet

        for attempt in range(1 if roughly else _MOST_ROUNDS):
            residuals = self._target - self._columns @ self.weights - self.intercept
            pull = np.abs(residuals @ self._columns) / len(residuals)
            active = np.flatnonzero(self.weights)
            wanting = np.flatnonzero((pull > 1.01 * alpha * l1_ratio) & (self.weights == 0))
            if not len(wanting) and (attempt or not len(active)):
                return
            added = wanting[
                np.argsort(-pull[wanting], kind="stable")[: max(_FEWEST_ADDED, len(active))]
            ]
            working = np.union1d(active, added)
            precision = _ROUGH if roughly else {"tol": 1e-4}
            net = ElasticNet(alpha=alpha, l1_ratio=l1_ratio, warm_start=True, **precision)
            net.coef_ = self.weights[working]
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                net.fit(self._columns[:, working], self._target)
            self.weights = np.zeros(len(self.weights))
            self.weights[working], self.intercept = net.coef_, float(net.intercept_)


def entry_order(values: Sparse, target: FloatArray, wanted: int) -> FloatArray:
    """For each column, how early it enters the lasso's path; 0 if it has not when `wanted` have."""
    path, scores = NetPath(values, target), np.zeros(values.shape[1])
    top = entry_alphas(values, target).max(initial=0) or 1.0
    for steps_left, share in zip(range(24, 0, -1), np.geomspace(0.8, 0.003, 24), strict=True):
        path.solve(top * share, 1.0, roughly=True)
        new = (scores == 0) & (path.weights != 0)
        scores[new] = steps_left + np.abs(path.weights[new]) / (1 + np.abs(path.weights[new]))
        if np.count_nonzero(scores) >= wanted:
            break
    return scores
