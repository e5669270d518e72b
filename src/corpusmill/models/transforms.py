"""Transforms that tame a skewed number, so that a few huge values do not rule the fit."""

from typing import Literal

import numpy as np

from corpusmill.arrays import FloatArray

Transform = Literal["none", "sqrt", "log"]


def is_skewed(truth: FloatArray) -> bool:
    skew = ((truth - truth.mean()) ** 3).mean() / (truth.std() or 1) ** 3
    return bool(truth.min() >= 0 and skew > 1)


def forward(values: FloatArray, transform: Transform) -> FloatArray:
    if transform == "none":
        return values
    return (np.sqrt if transform == "sqrt" else np.log1p)(np.maximum(values, 0))


def backward(values: FloatArray, transform: Transform, largest: float) -> FloatArray:
    """Back to the target's units. A small error here can explode, so twice `largest` is a cap."""
    if transform == "none":
        return values
    capped = np.clip(values, 0, forward(np.array(2 * largest), transform))
    return capped**2 if transform == "sqrt" else np.expm1(capped)
