"""Orders documents so that any first part of the order is a stable, stratified sample."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.features.fingerprints import stable_hash
from corpusmill.targets.labels import Labels
from corpusmill.targets.target import Target

Group = list[int]
_SMALLEST_STRATUM = 4


def truth_of(labels: Labels, target: Target, ids: Sequence[str]) -> FloatArray:
    values = labels.values[target.name]
    return target.type.as_truth([values.get(id) for id in ids])


def _as_first_given(labels: Labels, target: Target, ids: Sequence[str]) -> FloatArray:
    """Labels count as they were before any review, so that a review moves no document."""
    values = {**labels.values[target.name], **labels.revised.get(target.name, {})}
    return target.type.as_truth([values.get(id) for id in ids])


def strata_of(labels: Labels, ids: Sequence[str]) -> list[tuple[int, ...]]:
    """Each document's combination of labels. A rare one is pooled by its first targets."""
    levels = [
        target.type.strata(_as_first_given(labels, target, ids), 5).tolist()
        for target in labels.targets
    ]
    strata: list[tuple[int, ...]] = list(zip(*levels, strict=True))
    for length in range(len(levels) - 1, 0, -1):
        sizes = Counter(strata)
        strata = [each if sizes[each] >= _SMALLEST_STRATUM else each[:length] for each in strata]
    return strata


def spread(
    groups: Sequence[Group], names: Sequence[str], strata: Sequence[tuple[int, ...]], seed: str
) -> list[Group]:
    """Shuffle each stratum's groups by a hash of their names, then interleave the strata evenly.

    A group's place depends on its own hash and hardly on the others, so new documents move few
    of the old ones across any cut.
    """
    by_stratum = defaultdict(list)
    for group, name in zip(groups, names, strict=True):
        sizes = Counter(strata[member] for member in group)
        stratum = max(sorted(sizes), key=sizes.__getitem__)
        by_stratum[stratum].append((stable_hash(f"{seed}:{name}"), group))
    placed = []
    for members in by_stratum.values():
        total, before = sum(len(group) for _, group in members), 0
        for lot, group in sorted(members):
            placed.append(((before + len(group) / 2) / total, lot, group))
            before += len(group)
    return [group for _, _, group in sorted(placed)]


def at_both_ends(order: list[Group], labels: Labels, ids: Sequence[str]) -> list[Group]:
    """Move a group with each label to the end, and then another to the front, the rarest first.

    Where a document has several labels, only its rarest is its stratum. This sees to the others.
    """
    owners = np.repeat(np.arange(len(order)), list(map(len, order)))
    members = [ids[row] for group in order for row in group]
    holders = [
        np.unique(owners[marks > 0])
        for target in labels.targets
        if target.type.has_classes and not target.type.is_exclusive
        for marks in target.type.outcomes(_as_first_given(labels, target, members)).T
    ]
    ends = np.zeros(len(order), dtype=int)
    for own in sorted(holders, key=len):
        for end in (1, -1):
            free = own[ends[own] == 0]
            if end not in ends[own] and len(free):
                ends[free[-1 if end > 0 else 0]] = end
    return [order[place] for place in np.argsort(ends, kind="stable")]


def take(groups: Sequence[Group], wanted: float, leave: int) -> tuple[list[Group], list[Group]]:
    """Part off whole groups, in order, up to `wanted` documents: at least one, but `leave` stay."""
    taken: list[Group] = []
    rest: list[Group] = []
    size = 0
    for group in groups:
        if size + len(group) / 2 <= wanted and len(groups) - len(taken) > leave:
            taken.append(group)
            size += len(group)
        else:
            rest.append(group)
    if not taken:
        taken.append(rest.pop(min(range(len(rest)), key=lambda place: len(rest[place]))))
    return taken, rest
