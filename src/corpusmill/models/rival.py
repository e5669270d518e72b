"""The plain model that the default stack must beat."""

from collections.abc import Sequence
from dataclasses import replace

from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.learners.linear import spread_of
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold, Tuned
from corpusmill.preprocessing.task import Task


def settle_rival(plan: ModelPlan, task: Task, outer: PreparedFold) -> ModelPlan:
    """A large SVM keeps the middle of its grid. The whole would take longer than the stack."""
    if plan.forms[0] != "classes":
        return plan
    examples = FoldTrainer(plan, ScaledFold(task, outer)).trainer(Candidate("classes"))[1].examples
    if not examples.is_large:
        return plan
    weight = "balanced" if examples.metric == "macro_f1" else None
    return replace(plan, given={"C": [1 / spread_of(examples)], "class_weight": [weight]})


def twin_of(plan: ModelPlan, members: Sequence[Tuned]) -> Tuned | None:
    """The same model under the plan's name, if the stack has fitted it already."""
    for member in members:
        if replace(member.plan, name=plan.name, is_rival=True) == plan and member.tested:
            return replace(member, plan=plan, tested=replace(member.tested, name=plan.name))
    return None
