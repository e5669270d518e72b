"""Ways in which the labels, or the probabilities, do not stand for the corpus."""

from collections.abc import Iterator

import numpy as np

from corpusmill.arrays import BoolArray, FloatArray, quantile_bins
from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted, listed
from corpusmill.targets.calibration import COVERAGE

RANDOM_ROUND = "`corpusmill label STUDY --size 300`"
_TELLS_APART = 0.75
# Gaps between a stated probability and the share that came true, and the p-value that shows one.
_OFF, _FAR_OFF, _BEYOND_CHANCE = 0.1, 0.3, 0.01


def unrepresentative_labels(results: TargetResults) -> Iterator[Finding]:
    basis, name = results.basis, results.target.name
    if basis.method != "none":
        return
    cause = "They were all chosen, or coded with an earlier codebook."
    if found := basis.difference:
        cause = (
            f"Of the labelled documents, {found.sampled:.0%} {found.feature}; of the rest, "
            f"{found.rest:.0%}."
        )
    yield Finding(
        "unrepresentative_labels",
        "serious" if basis.misses_much else "warning",
        name,
        f"The labels of {name} are no random sample of the corpus, so no estimate has an interval "
        f"until you draw one with {RANDOM_ROUND} and fill it in. {cause} The score may not hold "
        "for the rest either. The labels that you have will still train the model. If only some "
        "were chosen, you can mark those in a column `sampling`, as chosen.",
        [],
    )
    if basis.separation > _TELLS_APART:
        yield Finding(
            "shift",
            "warning",
            name,
            f"The unlabelled documents differ from those with a label for {name}: their words "
            f"alone tell them apart, with an ROC AUC of {basis.separation:.2f}. A random round "
            "will also teach the model what they are like.",
            [],
        )


def blank_rows(results: Results) -> Iterator[Finding]:
    for target, origins in results.intake.origins.items():
        by_sheet = origins.blank
        if ids := [id for own in by_sheet.values() for id in own]:
            sheets = listed(f"{len(own):,} in {sheet}" for sheet, own in by_sheet.items())
            yield Finding(
                "blank_rows",
                "warning",
                target,
                f"{target} has no label for {counted(len(ids), 'document')} drawn at random "
                f"({sheets}). The others stand in for them, which is fair if you worked from the "
                "top and stopped, but not if you skipped the hard ones. Fill them in.",
                ids,
            )


def miscalibrated(results: TargetResults) -> Iterator[Finding]:
    test, target = results.evaluation.test, results.target
    truth, weights = results.truth[test.rows], results.evaluation.weighting.weights[test.rows]
    if target.type.has_classes:
        rows, places = np.nonzero(target.type.outcomes(test.values))
        stated, came_true = (
            test.certainty[rows, places],
            results.members[test.rows[rows], places] > 0,
        )
        sets = {f"predicts {name}": places == place for place, name in enumerate(target.classes)}
        weights = weights[rows]
        sets |= {"is over 90% sure": stated > 0.9, "predicts any class": stated >= 0}
        promises, claim = "probabilities", "its mean confidence is {:.0%}, but it is right"
    else:
        stated = np.full(len(truth), COVERAGE)
        came_true = (test.certainty[:, 0] <= truth) & (truth <= test.certainty[:, 1])
        thirds = quantile_bins(test.values, 3)
        sets = {
            f"predicts a {name} value": thirds == place
            for place, name in enumerate(("low", "middling", "high"))
        }
        sets |= {"predicts any value": thirds >= 0}
        promises, claim = "ranges", "its range should hold {:.0%} of values, but does"
    gaps = {
        where: found
        for where, own in sets.items()
        if (found := _gap(stated[own], came_true[own], weights[own], _BEYOND_CHANCE / len(sets)))
    }
    if gaps:
        where, (claimed, actual) = max(gaps.items(), key=lambda each: abs(each[1][0] - each[1][1]))
        yield Finding(
            "miscalibrated",
            "serious" if claimed - actual >= _FAR_OFF else "warning",
            target.name,
            f"Where the model of {target.name} {where}, {claim.format(claimed)} for {actual:.0%} "
            "of the test documents. Do not take its "
            f"{promises} at their word for documents like these. Label more such documents, and "
            "train on them.",
            [],
        )


def _gap(
    stated: FloatArray, came_true: BoolArray, weights: FloatArray, level: float
) -> tuple[float, float] | None:
    """The mean stated probability and the share that came true, if they differ beyond chance."""
    from scipy.special import betainc

    if not len(weights):
        return None
    claimed, actual = (float(np.average(each, weights=weights)) for each in (stated, came_true))
    size = weights.sum() ** 2 / (weights @ weights)
    # The binomial tail, on the side on which the share lies.
    hits, chance = (
        (actual * size, claimed) if actual > claimed else ((1 - actual) * size, 1 - claimed)
    )
    is_off = abs(claimed - actual) > _OFF and 2 * betainc(hits, size - hits + 1, chance) < level
    return (claimed, actual) if is_off else None
