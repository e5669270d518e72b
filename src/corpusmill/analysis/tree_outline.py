"""The top of a decision tree, in words."""

from dataclasses import dataclass, field, replace

import numpy as np

from corpusmill.arrays import FloatArray
from corpusmill.config.sections import Sampling
from corpusmill.features.registry import (
    plain_parts,
)
from corpusmill.features.transforms.encodings import Encodings
from corpusmill.features.transforms.numbers import Scaled
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.predictors import Trees
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Task

DEPTH = 3
_MOST_ROWS = 3000


@dataclass(frozen=True)
class Node:
    size: int
    # The commonest class with its share, or the mean.
    answer: str | float
    share: float | None
    question: str | None = None
    # For no, then yes.
    branches: list["Node"] = field(default_factory=list)


def outline_tree(
    task: Task, outer: PreparedFold, fitted: tuple[ModelPlan, Candidate] | None
) -> Node | None:
    """The study's own tree if it has one, and else a small one grown to be read."""
    if "labels" in task.target.type.forms:  # a leaf gives one answer
        return None
    if fitted is None or task.reducing:
        form = task.target.type.forms[0]

        plan = ModelPlan(
            "tree", "tree", [form], blocks=plain_parts(outer.scaling.parts) or ["statistics"]
        )
        fitted = plan, Candidate(form, settings={"max_depth": DEPTH, "min_samples_leaf": 5})
        rows = task.labelled(outer.fold.train)
        rows = rows[:: len(rows) // _MOST_ROWS + 1]
        binary = {
            block: replace(each, weighting="binary")
            for block, each in outer.scaling.weights.items()
        }
        outer = PreparedFold(Fold(rows, rows[:0]), outer.scaling.updated(binary), Selection())
        task = replace(task, reducing=None, sampling=Sampling())
    preparation, model = FoldTrainer(fitted[0], ScaledFold(task, outer)).fit(fitted[1])
    tree = model.predictor
    if not isinstance(tree, Trees):
        return None
    scaled = task.matrix(task.training(outer.fold.train), preparation.scaling)
    columns = scaled.positions(preparation.kept)
    names = preparation.scaling.names(task.features.vocabularies)

    def node(at: int, depth: int) -> Node:
        values = tree.values[at]
        leaf = Node(int(tree.sizes[at]), float(values[0]), None)
        if model.coding.width > 1:
            leaf = replace(
                leaf,
                answer=task.target.classes[model.coding.present[values.argmax()]],
                share=float(values.max()),
            )
        elif task.target.classes:
            leaf = replace(leaf, answer=task.target.classes[round(values[0])])
        if depth == DEPTH or tree.children[at, 0] == at:
            return leaf
        column = columns[tree.features[at]]
        filled = scaled.values[:, [column]].data
        name, block = (names[title][column].as_py() for title in ("feature", "block"))
        question = _question(
            name, block, tree.thresholds[at], filled[filled != 0], preparation.scaling
        )
        return replace(
            leaf,
            question=question,
            branches=[node(child, depth + 1) for child in tree.children[at]],
        )

    return node(0, 0)


def _question(name: str, block: str, threshold: float, filled: FloatArray, scaling: Scaling) -> str:
    table = scaling.transforms.get(block)
    encoding = table.features.get(name) if isinstance(table, Encodings) else None
    if isinstance(encoding, Scaled) and set(filled) != {1}:
        value = threshold * encoding.spread + encoding.centre
        value = np.sign(value) * np.expm1(abs(value)) if encoding.log else value
        return f"{name} > {float(f'{value:.3g}'):,.10g}?"
    if isinstance(table, Encodings):
        return f"{name}?"
    return (
        f"has “{name}”?"
        if threshold < filled.min(initial=np.inf)
        else f"“{name}” weighs > {threshold:.2g}?"
    )
