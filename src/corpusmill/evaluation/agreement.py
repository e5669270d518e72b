"""How well coders agree with each other, and the model with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import IntArray
from corpusmill.targets.target_type import Level


@dataclass(frozen=True)
class Agreement:
    n_documents: int
    among_coders: float
    model_with_coders: float | None


def krippendorff_alpha(units: Iterable[Sequence[float]], level: Level) -> float | None:
    """Krippendorff's alpha of each unit's labels. None if no two labels could disagree."""
    pairable = [unit for unit in units if len(unit) > 1]
    values = np.array([value for unit in pairable for value in unit])
    distinct, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return None
    if level == "ordinal":  # the ordinal distance is the interval distance of the mid-ranks
        values = (counts.cumsum() - counts / 2)[codes]
    owners = np.repeat(np.arange(len(pairable)), list(map(len, pairable)))

    def disagreement(groups: IntArray) -> float:
        """Over the groups, the summed distance of each ordered pair, over the size less one."""
        sizes = np.bincount(groups)
        if level == "nominal":
            cells, alike = np.unique(groups * len(distinct) + codes, return_counts=True)
            distances = sizes**2 - np.bincount(cells // len(distinct), alike**2.0)
        else:
            means = np.bincount(groups, values) / sizes
            distances = 2 * sizes * np.bincount(groups, (values - means[groups]) ** 2)
        return float((distances / (sizes - 1)).sum())

    return 1 - disagreement(owners) / disagreement(np.zeros_like(owners))


def agreement_of(
    codings: Mapping[str, Sequence[float]], predicted: Mapping[str, float], level: Level
) -> Agreement | None:
    """The model counts as a second coder beside each of the real ones, on the same documents."""
    among = krippendorff_alpha(codings.values(), level)
    pairs = (
        [label, predicted[id]] for id, own in codings.items() if id in predicted for label in own
    )
    return (
        None if among is None else Agreement(len(codings), among, krippendorff_alpha(pairs, level))
    )
