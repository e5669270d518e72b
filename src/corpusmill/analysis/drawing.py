"""Draws documents for a round of labelling, from each stratum in turn."""

from collections.abc import Callable, Sequence

import numpy as np

from corpusmill.arrays import IntArray
from corpusmill.features.fingerprints import stable_hash


def allocate(sizes: IntArray, wanted: int) -> IntArray:
    """As many from each stratum as from any other, as far as it has them."""
    taken = np.zeros_like(sizes)
    for done, place in enumerate(np.argsort(sizes, kind="stable")):
        taken[place] = min(sizes[place], (wanted - taken.sum()) // (len(sizes) - done))
    return taken


def by_stratum(
    strata: IntArray, wanted: int, pick: Callable[[IntArray, int], Sequence[str]]
) -> dict[str, float]:
    """Each picked id, with the share of its stratum that was. `pick` takes rows and a count."""
    codes, sizes = np.unique(strata, return_inverse=True, return_counts=True)[1:]
    members = np.split(np.argsort(codes, kind="stable"), sizes.cumsum()[:-1])
    both = zip(members, allocate(sizes, wanted).tolist(), strict=True)
    return {id: count / len(rows) for rows, count in both if count for id in pick(rows, count)}


def shuffled(ids: Sequence[str], seed: str) -> list[str]:
    """In an order that only the seed and the ids decide."""
    return sorted(ids, key=lambda id: stable_hash(f"{seed}:{id}"))


def deal(ids: Sequence[str], n_coders: int, overlap: int, seed: str) -> list[list[str]]:
    """Each coder's documents, in their order. All get `overlap` of them, and share out the rest."""
    lots = shuffled(ids, seed)[overlap:]
    owners = {id: place % n_coders for place, id in enumerate(lots)}
    return [[id for id in ids if owners.get(id, coder) == coder] for coder in range(n_coders)]
