"""Each feature's part in one document's score."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from corpusmill.arrays import Column, FloatArray
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import block_of
from corpusmill.models.fitting import Member
from corpusmill.models.predictors import Linear
from corpusmill.models.saved.model import Model
from corpusmill.models.stacking.blending import Blend
from corpusmill.models.stacking.combiner import side_by_side
from corpusmill.models.transforms import Transform, forward

START, TREES = "starting point", "trees over all blocks"


class Contribution(NamedTuple):
    block: str
    # None for a model that has no weight for each feature, such as a forest.
    feature: str | None
    value: float


def scale_of(model: Model) -> Transform:
    """The transform of a number under which the parts add up."""
    return (model.combiner or model.members[0].fitted).coding.transform


def contributions(
    model: Model, document: FeatureSet, vocabularies: Mapping[str, Column], contrast: FloatArray
) -> list[Contribution]:
    """The parts of `contrast` times the model's scores. With the last, they add up to that.

    For several labels, the score is the members' weighted sum, before it is calibrated.
    """
    scores, combiner, scale = (
        [each.scores(document) for each in model.members],
        model.combiner,
        scale_of(model),
    )
    inputs = side_by_side(scores, scale, combiner.form if combiner else "number")[0]
    if combiner is None:
        slopes, total = contrast[None], inputs[0] @ contrast
    elif isinstance(blend := combiner.blend, Blend):
        slopes, total = (
            (blend.weights @ contrast).reshape(inputs.shape),
            blend.apply(inputs[None])[0] @ contrast,
        )
        if combiner.form == "classes":  # whose scores are centred first
            slopes = slopes - slopes.mean(axis=1, keepdims=True)
    else:
        slopes, total = (
            np.outer(blend.weights, contrast),
            (blend.weights @ inputs + blend.intercepts) @ contrast,
        )
    sums: dict[tuple[str, str | None], float] = defaultdict(float)
    for member, slope, own in zip(model.members, slopes, inputs, strict=True):
        if not slope.any():
            continue
        if _is_linear(member, scale):
            for block, feature, value in _of_features(member, document, vocabularies, slope):
                sums[block, feature] += value
        elif member.parts:
            sums[" and ".join(dict.fromkeys(block_of(x).name for x in member.parts)), None] += (
                own @ slope
            )
    parts = [Contribution(*key, float(value)) for key, value in sums.items() if value]
    start = Contribution(START, None, float(total - sum(each.value for each in parts)))
    if combiner and combiner.tree_share:
        whole = forward(combiner.scores(scores, document), scale)[0] @ contrast
        parts.append(Contribution(TREES, None, float(whole - total)))
    return [*sorted(parts, key=lambda each: -abs(each.value)), start]


def _is_linear(member: Member, scale: Transform) -> bool:
    predictor, coding = member.fitted.predictor, member.fitted.coding
    return (
        isinstance(predictor, Linear)
        and not (member.preparation.reduction and predictor.of_presence)
        and (coding.transform, len(coding.present)) == (scale, coding.width)
    )


def _of_features(
    member: Member, document: FeatureSet, vocabularies: Mapping[str, Column], slope: FloatArray
) -> Iterator[tuple[str, str, float]]:
    preparation, predictor = member.preparation, member.fitted.predictor
    assert isinstance(predictor, Linear)
    scaled = preparation.scaling.apply(document.only(member.parts).by_passage())
    matrix = scaled.keep(preparation.kept)
    matrix = preparation.balance.apply(matrix) if preparation.balance else matrix
    values = predictor.values(matrix).mean(axis=0)
    used = np.flatnonzero(values)
    weights = predictor.weights
    weights = (
        preparation.reduction.loadings[used] @ weights if preparation.reduction else weights[used]
    )
    names = preparation.scaling.names(vocabularies).take(scaled.positions(preparation.kept)[used])
    parts = (values[used] * (weights @ slope)).tolist()
    yield from zip(names["block"].to_pylist(), names["feature"].to_pylist(), parts, strict=True)
