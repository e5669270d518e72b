"""Tests whether the sampled documents are like the rest of the corpus.

They are compared in the model's predictions and confidence, in the columns in use, and in their
words. Each family of features is tested for one large difference and for many small ones, against
a wild bootstrap of the same documents.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from corpusmill.arrays import (
    Column,
    FloatArray,
    IntArray,
    Sparse,
    divide,
    highest_first,
    quantile_bins,
    unit_rows,
    with_values,
)
from corpusmill.corpus.groupings import Grouping
from corpusmill.features.feature_set import FeatureSet
from corpusmill.sampling.sample import Sample
from corpusmill.targets.metrics import score

Words = Callable[[Sequence[str]], FeatureSet]
_MOST_A_SIDE = 3000
_FEWEST_A_SIDE = 10
_MOST_TERMS = 2000
_MOST_LEVELS = 100
_DRAWS = 300
# How often a feature must be expected on the smaller side: to count at all, and to count alone.
_RAREST, _RAREST_ALONE = 1, 5
# Documents chosen by a model of the sample make the next model treat the sample a little otherwise
# than the rest. Its evidence then has to be so many times as strong.
_AFTER_CHOOSING = 20


@dataclass(frozen=True)
class Difference:
    """The feature in which the two sides differ most clearly."""

    # The chance of any difference as clear, among all that were looked for.
    p: float
    # It completes "40% of the documents ...".
    feature: str = ""
    sampled: float = 0
    rest: float = 0


@dataclass(frozen=True)
class _Family:
    names: list[str]
    # Whether each document has each feature, or the probability that it has.
    marks: Sparse
    # A factor on its p-value.
    discount: float = 1


class Comparison:
    """Up to a few thousand documents of each side, with their features."""

    def __init__(
        self,
        sample: Sample,
        ids: Column,
        columns: Mapping[str, Grouping],
        words_of: Words,
        seed: int,
    ) -> None:
        self._chance = np.random.default_rng(seed)
        is_rest = (sample.weights == 0) & (sample.known < 1)
        sides = [self._chance.permutation(np.flatnonzero(own)) for own in (sample.weights, is_rest)]
        self._rows = np.sort(np.concatenate([side[:_MOST_A_SIDE] for side in sides]))
        self._smaller = min(_MOST_A_SIDE, *map(len, sides))
        self._is_sampled = sample.weights[self._rows] > 0
        self._words: Sparse | None = None
        self._families: list[_Family] = []
        if self._smaller >= _FEWEST_A_SIDE:
            discount = _AFTER_CHOOSING if sample.is_labelled[is_rest].any() else 1
            of_model = _of_the_model(sample, self._rows)
            self._families += (replace(family, discount=discount) for family in of_model)
            self._families += _of_columns(columns, self._rows)
            self._families += self._of_words(words_of(ids.take(self._rows).to_pylist()))

    def difference(self, sample: Sample) -> Difference:
        """`sample` has the same documents as the first, but may weigh them otherwise."""
        if not self._families:
            return Difference(1)
        contrasts = self._contrasts(sample)
        # Class weights are fitted to the predictions, which then differ only if no mix can do.
        found = [self._test(self._families[0], *contrasts)]
        if sample.is_by_class:
            contrasts = (
                self._without_mix(sample, contrasts[0]),
                self._without_mix(sample, contrasts[1]),
            )
        found += [self._test(family, *contrasts) for family in self._families[1:]]
        first = min(found, key=lambda each: each.p)
        return Difference(min(1, first.p * len(found)), first.feature, first.sampled, first.rest)

    def separation(self) -> float:
        """The ROC AUC with which words tell the sides apart, each half scored from the other."""
        if self._words is None:
            return 0.5
        words, half = self._words, self._chance.permutation(len(self._rows)) % 2 == 0
        leaning = np.zeros(len(half))
        for own in (half, ~half):
            is_sampled = self._is_sampled[~own]
            leaning[own] = words[own] @ ((is_sampled - is_sampled.mean()) @ words[~own])
        return score(
            "roc_auc", self._is_sampled * 1.0, leaning, np.column_stack([-leaning, leaning])
        )

    def _of_words(self, features: FeatureSet) -> Iterator[_Family]:
        if (terms := features.terms.get("words")) is None:
            return
        yield _levels(
            "are among the {} in length", terms.lengths.astype(float), ("shortest", "longest")
        )
        marks = terms.counts.sign()
        kept = highest_first(marks.sum(axis=0) * 1.0, _MOST_TERMS)
        marks = marks[:, kept].astype(np.float32)
        yield _Family([f"have “{term}”" for term in terms.vocabulary.take(kept).to_pylist()], marks)
        rarity = np.log(len(self._rows) / marks.sum(axis=0))
        self._words = unit_rows(with_values(marks, rarity[marks.indices]))

    def _contrasts(self, sample: Sample) -> tuple[FloatArray, FloatArray]:
        """Weights on the rows that give a feature's difference, and draws of them by chance."""
        rows, is_sampled = self._rows, self._is_sampled
        own = np.maximum(sample.weights[rows] - 1, 1e-9) * is_sampled
        rest = (1 - sample.known[rows]) * ~is_sampled
        contrast = own / own.sum() - rest / rest.sum()
        noise = contrast * self._chance.choice([-1.0, 1.0], (_DRAWS, len(rows)))
        return contrast, noise - noise.mean(axis=1, keepdims=True)

    def _without_mix(self, sample: Sample, contrasts: FloatArray) -> FloatArray:
        """What is left of contrasts once another mix of the classes has explained all it can."""
        members = sample.outcomes[self._rows] * self._is_sampled[:, None]
        means, expected = divide(members, members.sum(axis=0)).T, sample.expected[self._rows]
        return (
            contrasts - contrasts @ expected @ np.linalg.pinv(means @ expected, rcond=1e-10) @ means
        )

    def _test(self, family: _Family, contrast: FloatArray, noise: FloatArray) -> Difference:
        from scipy.special import gammaincc, ndtr

        shares = family.marks.mean(axis=0)
        expected = self._smaller * np.minimum(shares, 1 - shares)
        if not len(kept := np.flatnonzero(expected >= _RAREST)):
            return Difference(1)
        marks, shares = family.marks[:, kept], shares[kept]
        usual = np.sqrt(shares * (1 - shares) * (contrast @ contrast))
        found, drawn = contrast @ marks / usual, noise @ marks / usual
        alone = np.abs(found) / np.maximum(drawn.std(axis=0), 0.9)
        is_common = expected[kept] >= _RAREST_ALONE
        p_alone = 2 * ndtr(-alone[is_common].max(initial=0)) * max(is_common.sum(), 1)
        # The sum of squares is taken for a shifted gamma variable with the draws' three moments.
        sums = (drawn**2).sum(axis=1)
        spread = sums.std() or np.inf
        shape = 4 / np.clip((((sums - sums.mean()) / spread) ** 3).mean(), 0.5, 3) ** 2
        excess = (found @ found - sums.mean()) / spread
        p_together = gammaincc(shape, max(0, shape + excess * np.sqrt(shape)))
        top = int(alone.argmax())
        sides = (np.maximum(sign * contrast, 0) for sign in (1, -1))
        sampled, rest = (float((side @ marks[:, [top]])[0] / side.sum()) for side in sides)
        p = 2 * family.discount * min(p_alone, p_together)
        return Difference(p, family.names[kept[top]], sampled, rest)


def _of_the_model(sample: Sample, rows: IntArray) -> Iterator[_Family]:
    expected, classes = sample.expected[rows], sample.target.classes
    if not classes:
        yield _levels("are among the {} in prediction", expected[:, 0], ("lowest", "highest"))
        return
    yield _Family([f"are predicted to be {name}" for name in classes], sparse.csr_array(expected))
    if sample.target.type.is_exclusive:
        sureness = np.diff(np.sort(expected)[:, -2:])[:, 0]
    else:
        sureness = np.abs(expected - 0.5).sum(axis=1)
    yield _levels("are among those that the model is {} sure of", sureness, ("least", "most"))


def _levels(phrase: str, values: FloatArray, ends: tuple[str, str]) -> _Family:
    """The lowest and the highest tenth, fifth and two fifths."""
    tenths = quantile_bins(values, 10)[:, None]
    marks = np.hstack([tenths < [1, 2, 4], tenths >= [9, 8, 6]])
    return _Family(
        [phrase.format(end) for end in ends for _ in range(3)], sparse.csr_array(marks * 1.0)
    )


def _of_columns(columns: Mapping[str, Grouping], rows: IntArray) -> Iterator[_Family]:
    names, parts = [], []
    for name, grouping in columns.items():
        own = grouping.codes[rows]
        for level in highest_first(np.bincount(own).astype(float), _MOST_LEVELS):
            names.append(f"have {name} {grouping.names[level]}")
            parts.append(own == level)
    if parts:
        yield _Family(names, sparse.csr_array(np.column_stack(parts) * 1.0))
