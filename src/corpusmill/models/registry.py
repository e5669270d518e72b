"""Every model by name, and which of them a study fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from corpusmill.config.reading import Origin, explain
from corpusmill.config.sections import Config
from corpusmill.corpus.targets import Target
from corpusmill.errors import suggest
from corpusmill.models import baseline, knn, linear, naive_bayes, trees
from corpusmill.models.learner import Form, Learner

# From simple to complex: the earlier model wins a tie.
LEARNERS: dict[str, Learner] = {
    "baseline": baseline.BASELINE,
    "naive_bayes": naive_bayes.NAIVE_BAYES,
    "ridge": linear.RIDGE,
    "logistic": linear.LOGISTIC,
    "svm": linear.SVM,
    "tree": trees.TREE,
    "knn": knn.KNN,
}
_AUTO = ("naive_bayes", "ridge", "logistic", "svm")
_FORMS: dict[str, tuple[Form, ...]] = {
    "class": ("classes",),
    "ordinal": ("classes", "number"),
    "number": ("number",),
}


@dataclass(frozen=True)
class ModelPlan:
    name: str
    forms: list[Form]
    # The values that the user gave for a parameter, in place of its default grid.
    given: dict[str, list[Any]] = field(default_factory=dict)


def plan_models(
    config: Config, targets: Sequence[Target], origin: Origin
) -> dict[str, list[ModelPlan]]:
    """The models for each target. One that suits only some of the targets is fitted to those."""
    asked = config.models or {name: {} for name in _AUTO}
    given = {name: _parameters(name, values, origin) for name, values in asked.items()}
    plans = {
        target.name: [
            ModelPlan(name, forms, given.get(name, {}))
            for name in LEARNERS
            if name in ("baseline", *given) and (forms := _forms(name, target))
        ]
        for target in targets
    }
    for target in targets if config.models else ():
        unused = [name for name in given if not any(_forms(name, each) for each in targets)]
        if unused or not any(_forms(name, target) for name in given):
            name = (unused or list(given))[0]
            suitable = ", ".join(each for each in list(LEARNERS)[1:] if _forms(each, target))
            raise origin.mistake(
                ("models", name),
                f"cannot predict {target.name}, a target of kind {target.kind}.\n"
                f"Use one of: {suitable}.",
            )
    return plans


def _forms(name: str, target: Target) -> list[Form]:
    forms = [form for form in _FORMS[target.kind] if form in LEARNERS[name].forms]
    return forms[:1] if name == "baseline" else forms


def _parameters(name: str, given: dict[str, list[Any]], origin: Origin) -> dict[str, list[Any]]:
    if name not in LEARNERS:
        raise origin.mistake(("models", name), f"is not a known model.\n{suggest(name, LEARNERS)}")
    known, checked = LEARNERS[name].parameters, {}
    for parameter, values in given.items():
        key = ("models", name, parameter)
        if parameter not in known:
            fix = suggest(parameter, known) if known else "Remove it."
            raise origin.mistake(key, f"is not a parameter of {name}.\n{fix}")
        if not values:
            raise origin.mistake(key, "is an empty list.\nGive a value, or remove the key.")
        try:
            checked[parameter] = list(
                map(TypeAdapter(known[parameter].accepts).validate_python, values)
            )
        except ValidationError as error:
            raise origin.mistake(key, explain(error.errors()[0])) from None
    return checked
