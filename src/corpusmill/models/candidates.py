"""The settings that tuning tries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corpusmill.models.learner import Examples, Learner, Settings
from corpusmill.models.predictors import Linear
from corpusmill.models.transforms import Transform
from corpusmill.targets.metrics import merit
from corpusmill.targets.target import Target
from corpusmill.targets.target_type import Form


@dataclass(frozen=True)
class ModelPlan:
    name: str
    learner: str
    forms: list[Form]
    # The values to try for a parameter, in place of its default grid.
    given: dict[str, list[Any]] = field(default_factory=dict)
    # The parts of blocks that it sees; all if None.
    blocks: list[str] | None = None
    transform: Transform = "none"
    # The model itself, if it is not learned from labels.
    fixed: Linear | None = None
    # Whether it is the plain model that the default stack must beat. See `rival.py`.
    is_rival: bool = False


@dataclass(frozen=True)
class Candidate:
    form: Form
    k: int | None = None
    transform: Transform = "none"
    settings: Settings = field(default_factory=dict)

    def parameters(self, target: Target) -> Settings:
        """All that tuning chose, for people to read."""
        others = {
            "form": self.form if len(target.type.forms) > 1 else None,
            "transform": None if self.transform == "none" else self.transform,
            "k": self.k,
        }
        return {key: value for key, value in (self.settings | others).items() if value is not None}


def grid(learner: Learner, plan: ModelPlan, examples: Examples) -> list[Settings]:
    points: list[Settings] = [{}]
    for name, parameter in learner.parameters.items():
        values = plan.given.get(name, parameter.values)
        if values:
            points = [
                point | {name: value}
                for point in points
                for value in (values(examples, point) if callable(values) else values)
            ]
    return points


def beyond_the_edge(
    learner: Learner,
    plan: ModelPlan,
    tried: Sequence[tuple[Candidate, float]],
    winner: int,
    metric: str,
) -> Iterator[Candidate]:
    """A step further along each default grid that is still improving at its end."""
    leader, lead = tried[winner]
    for name, parameter in learner.parameters.items():
        if parameter.step is None or name in plan.given:
            continue
        value = leader.settings[name]
        line = {
            each.settings[name]: merit(metric, score)
            for each, score in tried
            if replace(each, settings=each.settings | {name: value}) == leader
        }
        if (
            value not in (min(line), max(line))
            or list(line.values()).count(merit(metric, lead)) > 1
        ):
            continue
        further = value * parameter.step if value == max(line) else value / parameter.step
        further = int(further) if isinstance(value, int) else float(f"{further:.2g}")
        if further > 0:
            yield replace(leader, settings=leader.settings | {name: further})
