"""What the report says of a target's stack, and of its tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpusmill.analysis.ablation import Ablation, ablate
from corpusmill.analysis.tree_outline import Node, outline_tree
from corpusmill.arrays import IntArray
from corpusmill.models.fits import Fit
from corpusmill.models.registry import STACK
from corpusmill.models.tuning import PreparedFold, Tuned
from corpusmill.preprocessing.task import Task


@dataclass(frozen=True)
class Explanation:
    # The share of each of the stack's members in its result.
    shares: dict[str, float]
    tree_share: float
    ablation: list[Ablation]
    tree: Node | None
    tree_is_model: bool


def explain(
    task: Task,
    folds: Sequence[PreparedFold],
    fits: Mapping[str, Fit],
    members: Sequence[Tuned],
    groups: IntArray,
) -> Explanation:
    """All of it comes from the training rows of one outer fold."""
    shares: dict[str, float] = {}
    added, tree_share = [], 0.0
    if (stack := fits.get(STACK)) and stack.combiner:
        for (plan, _), share in zip(stack.members, stack.combiner.blend.shares, strict=True):
            shares[plan.name] = shares.get(plan.name, 0) + share
        tree_share = stack.combiner.tree_share
        added = list(ablate(members, stack.train, tree_share, task, folds, groups))
    tree = fits["tree"].members[0] if "tree" in fits else None
    return Explanation(
        shares=shares,
        tree_share=tree_share,
        ablation=added,
        tree=outline_tree(task, folds[-1], tree),
        tree_is_model=tree is not None and not task.reducing,
    )
