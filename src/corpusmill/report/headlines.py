"""A target's results and what they rest on, in a few sentences for the report and the terminal."""

import math

import numpy as np

from corpusmill.audit.checks.groups import tested_groups
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted, listed
from corpusmill.evaluation.scores import Metrics
from corpusmill.report.phrasing import number, span
from corpusmill.sampling.basis import Basis
from corpusmill.targets.metrics import NAMES

_SHARES_NAMED = 6


def headline(results: Results, target: TargetResults) -> str:
    metrics = target.evaluation.metrics
    sentences = [_score(metrics)]
    if metrics.withheld:
        sentences.append(f"It has no interval, since {metrics.withheld}.")
    elif metrics.n_test:
        sentences.append(_test_basis(target))
    if results.labelled and (groups := tested_groups(results, target, results.labelled)):
        sentences.append(f"The test documents are {groups}.")
    if (basis := target.basis).n_chosen:
        sentences.append(f"The {counted(basis.n_chosen, 'chosen label')} served for training only.")
    if basis.n_set_aside and basis.n_sampled:
        sentences.append(
            "Left out of the score and the estimates, as unlike the corpus: "
            f"{counted(basis.n_set_aside, 'earlier or undeclared label')}."
        )
    return " ".join(sentences)


def corpus_headline(target: TargetResults) -> str | None:
    """The largest shares of the whole corpus, or its mean."""
    if not target.estimates:
        return None
    means, classes, name = target.estimates.whole.means, target.target.classes, target.target.name

    def shown(value: float) -> str:
        return f"{100 * value:.1f}" if classes else number(value)

    figures = []
    for place in np.argsort(-means.estimates[0], kind="stable"):
        estimate, low, high = (own[0, place] for own in (means.estimates, means.lows, means.highs))
        ends = "" if math.isnan(low) or low == high else f" ({shown(low)} to {shown(high)})"
        figures.append(
            f"{_before_a_number(classes[place])} {shown(estimate)}%{ends}"
            if classes
            else f"a mean of {shown(estimate)}{ends}"
        )
    rest = {
        "counted": "as labelled",
        "none": "by the predictions alone, which may be far off",
    }.get(target.basis.method, f"with 95% intervals, from {sampled_labels(target.basis)}")
    return f"{name} in the corpus: {listed(figures, _SHARES_NAMED)}, {rest}."


def _before_a_number(name: str) -> str:
    return f"{name} for" if name[-1].isdigit() else name


def sampled_labels(basis: Basis) -> str:
    labels = counted(basis.n_sampled, "label")
    return {
        "random": f"{labels} drawn at random",
        "checked": f"{labels} that look like a random sample",
        "by_class": f"{labels} that look like a random sample of each class",
    }.get(basis.method, labels)


def _score(metrics: Metrics) -> str:
    chosen, baseline = metrics.models[metrics.chosen], metrics.models["baseline"]
    metric, name = metrics.metric, NAMES[metrics.metric]
    if not (chosen.test and baseline.test):
        return (
            f"{metrics.target}: there is no independent score, since no document was held out. "
            f"In tuning, {metrics.chosen} reached {name} {number(chosen.cv[metric])} against "
            f"{number(baseline.cv[metric])} for the baseline, which is likely to flatter it."
        )
    ends = f" (95% interval {span(chosen.interval[metric])})" if chosen.interval else ""
    scores = (
        f"scores {name} {number(chosen.test[metric])}{ends} on {metrics.n_test:,} test documents"
    )
    micro = chosen.test.get("micro_f1") if metric != "micro_f1" else None
    also = "" if micro is None else f" Its micro-F1 on those documents is {number(micro)}."
    if metrics.chosen == "baseline":
        return f"{metrics.target}: no model beat the baseline in cross-validation. It {scores}."
    return (
        f"{metrics.target}: {metrics.chosen} {scores}, against {number(baseline.test[metric])} for "
        f"the baseline.{also}"
    )


def _test_basis(target: TargetResults) -> str:
    if (weighting := target.evaluation.weighting).is_own_split:
        return "They are those that the config sets apart."
    if target.basis.method == "by_class" and weighting.is_even:
        return "They look like a random sample of each class, in about the corpus's mix."
    weighted = ", and are weighted by their chance of being drawn" * target.basis.is_weighted
    return {
        "counted": "The whole corpus is labelled.",
        "random": f"They were drawn at random from the corpus{weighted}.",
        "checked": "They look like a random sample of the corpus.",
        "by_class": "They are weighted to the corpus's mix of classes, which is not the labels'.",
        "none": "They stand for the labelled documents, and not for the few others.",
    }[target.basis.method]
