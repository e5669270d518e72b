"""All that the report says about what a target's models learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpusmill.analysis.ablation import Ablation, ablate, learning_curve
from corpusmill.analysis.excerpts import Texts
from corpusmill.analysis.top_features import TopFeature, ZoneTexts, find_top_features
from corpusmill.analysis.tree_outline import Node, outline_tree
from corpusmill.arrays import IntArray
from corpusmill.models.fits import Fit
from corpusmill.models.registry import STACK
from corpusmill.models.tuning import PreparedFold, Tuned
from corpusmill.preprocessing.task import Task
from corpusmill.progress import stage


@dataclass(frozen=True)
class Explanation:
    n_folds: int
    top_features: list[TopFeature]
    # The share of each of the stack's members in its result.
    shares: dict[str, float]
    tree_share: float
    ablation: list[Ablation]
    curve: list[tuple[int, float]]
    tree: Node | None
    tree_is_model: bool


def explain(
    task: Task,
    folds: Sequence[PreparedFold],
    fits: Mapping[str, Fit],
    members: Sequence[Tuned],
    groups: IntArray,
    texts: Texts,
    zones: ZoneTexts,
) -> Explanation:
    """All of it comes from the training rows of one outer fold."""
    shares: dict[str, float] = {}
    added, tree_share = [], 0.0
    if (stack := fits.get(STACK)) and stack.combiner:
        for (plan, _), share in zip(stack.members, stack.combiner.blend.shares, strict=True):
            shares[plan.name] = shares.get(plan.name, 0) + share
        tree_share = stack.combiner.tree_share
        added = list(ablate(members, tree_share, task, folds, groups))
    tree = fits["tree"].members[0] if "tree" in fits else None
    with stage("top features"):
        top_features = find_top_features(task, folds, texts, zones)
    return Explanation(
        n_folds=len(folds) - 1,
        top_features=top_features,
        shares=shares,
        tree_share=tree_share,
        ablation=added,
        curve=learning_curve(task, folds[:-1]),
        tree=outline_tree(task, folds[-1], tree),
        tree_is_model=tree is not None and not task.reducing,
    )
