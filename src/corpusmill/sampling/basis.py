"""Decides which labels stand for the corpus, and with what weights."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column, FloatArray
from corpusmill.corpus.groupings import Grouping
from corpusmill.sampling.representativeness import Comparison, Difference, Words
from corpusmill.sampling.sample import Sample
from corpusmill.targets.origins import Draw, Origins

# counted: every document is labelled. random: the labels were drawn at random. checked: they look
# as if they were. by_class: they do once the classes are reweighted. none: no label stands for it.
Method = Literal["counted", "random", "checked", "by_class", "none"]
# The p-values below which labels are taken for no random sample: if they are declared one, and if
# nothing is known. Reweighting the classes needs a better fit, unless their sizes speak for it.
_IF_DECLARED, _IF_UNKNOWN, _IF_REWEIGHTED, _IF_BALANCED = 1e-6, 0.02, 0.1, 0.002
_LARGEST_ERROR = 0.07


@dataclass(frozen=True)
class Basis:
    """What a target's scores and estimates rest on."""

    method: Method
    # The labels that stand for the corpus, those that were chosen, and the others that only train.
    n_sampled: int
    n_chosen: int
    n_set_aside: int
    n_unlabelled: int
    is_weighted: bool
    # How the labels that were set aside differ from the rest, and how well words tell them apart.
    difference: Difference | None
    separation: float

    @property
    def chosen_share(self) -> float:
        """Of the documents outside the sample, while any is unlabelled."""
        taken = self.n_chosen + self.n_set_aside
        return taken / (taken + self.n_unlabelled) if self.n_unlabelled and self.n_sampled else 0

    @property
    def misses_much(self) -> bool:
        """Whether no label stands for the unlabelled documents, and those are a tenth or more."""
        return self.method == "none" and 9 * self.n_unlabelled >= self.n_chosen + self.n_set_aside


def find_basis(
    corpus: Sample,
    ids: Column,
    origins: Origins,
    columns: Mapping[str, Grouping],
    words_of: Words,
    seed: int,
) -> tuple[Basis, Sample]:
    """Try all the labels that were not chosen, and then leave out the earliest, draw by draw."""
    unknown = [Draw(dict.fromkeys(origins.unknown, 1.0), [], is_sure=False)] * bool(origins.unknown)
    draws = unknown + origins.draws
    places = rows_of(ids, {id for draw in draws for id in (*draw.weights, *draw.earlier)})
    everything = corpus.with_draws(draws, places)
    difference, separation = None, 0.5

    def found(method: Method, sample: Sample) -> tuple[Basis, Sample]:
        n_labelled, n_sampled = int(corpus.is_labelled.sum()), len(sample.rows)
        weights = sample.weights[sample.rows]
        return Basis(
            method,
            n_sampled,
            n_chosen=n_labelled - len(everything.rows),
            n_set_aside=len(everything.rows) - n_sampled,
            n_unlabelled=len(ids) - n_labelled,
            is_weighted=bool(n_sampled and weights.max() > 1.1 * weights.min()),
            difference=difference,
            separation=separation,
        ), sample

    if corpus.is_labelled.all():
        return found("counted", everything)
    for first in range(len(draws)):
        sample = corpus.with_draws(draws[first:], places) if first else everything
        if not len(sample.rows):
            break
        comparison = Comparison(sample, ids, columns, words_of, seed)
        is_sure = all(draw.is_sure for draw in draws[first:])
        for method, weighted, level in _readings(sample, is_sure=is_sure, is_alone=len(draws) == 1):
            if (own := comparison.difference(weighted)).p >= level:
                return found(method, weighted)
            if difference is None:
                difference, separation = own, comparison.separation()
    return found("none", corpus)


def rows_of(ids: Column, wanted: Iterable[str]) -> dict[str, int]:
    """The row of each wanted id that is among the `ids`, in their order."""
    rows = np.flatnonzero(pc.is_in(ids, pa.array(wanted, pa.string())))
    return dict(zip(ids.take(rows).to_pylist(), rows.tolist(), strict=True))


def _readings(
    sample: Sample, *, is_sure: bool, is_alone: bool
) -> Iterator[tuple[Method, Sample, float]]:
    """The ways in which it may have been drawn, each with the p-value that would refute it."""
    sizes = (
        sample.outcomes[sample.rows].sum(axis=0) if sample.target.type.is_exclusive else np.zeros(0)
    )
    may_reweigh = is_alone and (sizes > 0).sum() > 1 and np.ptp(sample.weights[sample.rows]) < 1e-6
    is_balanced = may_reweigh and not is_sure and _is_balanced(sizes[sizes > 0])
    if is_sure:
        yield "random", sample, _IF_DECLARED
    elif not is_balanced:
        yield "checked", sample, _IF_UNKNOWN
    if is_balanced:
        yield "by_class", sample.by_class(), _IF_BALANCED
    elif may_reweigh:
        # A model that cannot tell the mix could blame any difference on it, and a class that is
        # weighted down to nothing hides how its documents differ.
        weighted = sample.by_class()
        members = sample.outcomes[sample.rows][:, sizes > 0]
        errors = np.sqrt(weighted.variance(members))
        in_rest = (weighted.weights[sample.rows] - 1) @ members
        if errors.max() < _LARGEST_ERROR * len(sample.truth) and (in_rest > 2 * errors).all():
            yield "by_class", weighted, _IF_REWEIGHTED


def _is_balanced(sizes: FloatArray) -> bool:
    """Whether the classes are too even for chance, or the largest were filled to one quota."""
    from scipy.special import chdtr

    unevenness = ((sizes - sizes.mean()) ** 2).sum() / sizes.mean()
    second, first = np.sort(sizes)[-2:]
    return bool(chdtr(len(sizes) - 1, unevenness) < 0.02 or (first == second and first % 10 == 0))
