"""Which models a study fits to each target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from corpusmill.config.yaml_files import Origin
from corpusmill.errors import suggest
from corpusmill.features.registry import (
    parts_of,
    plain_parts,
)
from corpusmill.models.candidates import ModelPlan
from corpusmill.models.registry import LEARNERS, MODELS, STACK, plain_learner
from corpusmill.models.stacking.members import plan_members
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import explain
from corpusmill.targets.target import Target
from corpusmill.targets.target_type import Form

Given = dict[str, list[Any]]
# In a network study these are fitted besides, to be shown side by side. None is ever chosen.
TEXT_ALONE, LINKS_ALONE, BOTH = COMPARISONS = ("text_alone", "links_alone", "text_and_links")


@dataclass(frozen=True)
class TargetPlan:
    models: list[ModelPlan]
    # A stack's members by block; empty if there is no stack.
    members: dict[str, list[ModelPlan]]

    @property
    def names(self) -> list[str]:
        return [plan.name for plan in self.models] + [STACK] * bool(self.members)


def plan_models(config: Config, targets: Sequence[Target], origin: Origin) -> dict[str, TargetPlan]:
    """A model that suits only some of the targets is fitted to those."""
    given = {name: _parameters(name, own, origin) for name, own in (config.models or {}).items()}
    for target in targets if given else ():
        unused = [name for name in given if not any(_forms(name, each) for each in targets)]
        if unused or not any(_forms(name, target) for name in given):
            suitable = ", ".join(
                name
                for name in MODELS[1:]
                if _forms(name, target) and (config.network or name != "wvrn") and name != "kernel"
            )
            raise origin.mistake(
                ("models", (unused or list(given))[0]),
                f"cannot predict {target.name}, a target of kind {target.kind}.\n"
                f"Use one of: {suitable}.",
            )
    return {target.name: _plan_target(config, target, given) for target in targets}


def _plan_target(config: Config, target: Target, given: dict[str, Given]) -> TargetPlan:
    network, blocks = config.network, config.features.blocks
    relation: Given = (
        {"relation": [network.relation]} if network and network.relation != "auto" else {}
    )
    linear = plain_learner(target.type.stack_form)
    # The stack has to beat one plain model on the words and on what the user has named.
    plain = plain_parts(parts_of(blocks))
    asked = given or {name: {} for name in (linear, STACK, *["wvrn"] * bool(network))}
    models = [
        ModelPlan(
            name,
            name,
            forms,
            (relation if name == "wvrn" else {}) | asked.get(name, {}),
            None if given else plain,
            is_rival=name == linear and not given,
        )
        for name in LEARNERS
        if name in ("baseline", *asked) and (forms := _forms(name, target))
    ]
    if network:
        text = parts_of(block for block in blocks if block != "neighbours")
        both = ModelPlan(
            BOTH, linear, [target.type.stack_form], {"C": [1.0]} if linear == "svm" else {}
        )
        models += [replace(both, name=TEXT_ALONE, blocks=text)]
        models += [ModelPlan(LINKS_ALONE, "wvrn", both.forms, relation)]
        models += [both] * ("neighbours" in blocks)
    return TargetPlan(models, plan_members(target, blocks, relation) if STACK in asked else {})


def _forms(name: str, target: Target) -> list[Form]:
    if name == STACK:
        return [target.type.stack_form]
    forms = [form for form in target.type.forms if form in LEARNERS[name].forms]
    return forms[:1] if name == "baseline" else forms


def _parameters(name: str, given: Given, origin: Origin) -> Given:
    if name not in MODELS:
        raise origin.mistake(("models", name), f"is not a known model.\n{suggest(name, MODELS)}")
    known, checked = {} if name == STACK else LEARNERS[name].parameters, {}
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
