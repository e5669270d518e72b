"""Kernel ridge regression on an encoder's vectors."""

from dataclasses import replace

import numpy as np

from corpusmill.models.learner import Examples, Learner, Parameter, Positive, Settings
from corpusmill.models.predictors import Kernel, directions

# Past so many training documents, only these many are landmarks, so time grows only in step.
MOST_LANDMARKS = 2500
_SHARPNESS = 1.5
# Keeps copies among the landmarks from making the equations singular.
_JITTER = 1e-4


def _fit(examples: Examples, settings: Settings) -> Kernel:
    from scipy.linalg import cho_factor, cho_solve

    matrix, means = examples.matrix, examples.answers.mean(axis=0)
    wanted, centre = examples.answers - means, matrix.values.mean(axis=0)
    rows = np.sort(np.random.default_rng(examples.seed).permutation(len(matrix))[:MOST_LANDMARKS])
    landmarks = directions(matrix.take(rows), centre).astype(np.float32)
    model = Kernel(centre, landmarks, wanted[:0], means, _SHARPNESS)
    among = np.vstack(list(model.likenesses(matrix.take(rows))))
    if len(rows) == len(matrix):
        system, pulls = among + settings["alpha"] * np.eye(len(rows)), wanted
    else:  # the subset of regressors
        system = settings["alpha"] * among + _JITTER * np.eye(len(rows))
        pulls, start = np.zeros((len(rows), len(means))), 0
        for batch in model.likenesses(matrix):
            system += batch.T @ batch
            pulls += batch.T @ wanted[start : start + len(batch)]
            start += len(batch)
    return replace(model, weights=cho_solve(cho_factor(system, overwrite_a=True), pulls))


KERNEL = Learner(
    "kernel ridge regression on the encoder's vectors",
    ("classes", "number", "labels"),
    _fit,
    {"alpha": Parameter(Positive, [1.0, 0.3], step=3)},
    takes=("vectors",),
    is_balanced=False,
)
