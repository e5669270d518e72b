"""Which features go with a target, whatever the model."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.corpus.targets import Target
from corpusmill.features.blocks import NEVER_SELECTED
from corpusmill.prepare.association import pearson, presence
from corpusmill.prepare.matrix import Matrix
from corpusmill.prepare.scaling import Recipe, learn_scaling
from corpusmill.prepare.selection import score_table
from corpusmill.prepare.task import Task

_TELLING = 15


def rank_features(
    task: Task, rows: IntArray, recipe: Recipe, k: int | None
) -> tuple[pa.Table, pa.Table]:
    """Every feature's scores, best first; and the most telling for each class or direction."""
    blocks = [block for block in recipe.blocks if block not in NEVER_SELECTED]
    scaling = learn_scaling(task.features, rows, replace(recipe, blocks=blocks, is_strict=False))
    training = task.training(rows)
    matrix, truth = task.matrix(training, scaling), task.truth[training]
    names = scaling.names({block: each.vocabulary for block, each in task.features.terms.items()})
    selected = np.isin(np.arange(len(names)), matrix.positions(task.select(rows, scaling).kept(k)))
    scores = score_table(matrix, truth, task.target)
    table = pa.table(
        [*names.columns, *scores.columns, selected],
        [*names.column_names, *scores.column_names, "selected"],
    )
    strength = scores["chi2" if task.target.classes else "correlation"].to_numpy()
    ranking = table.take(np.argsort(-np.abs(strength).round(10), kind="stable"))
    return ranking, _telling(matrix, truth, task.target, table)


def _telling(matrix: Matrix, truth: FloatArray, target: Target, table: pa.Table) -> pa.Table:
    """A term counts by its presence, so that one document that repeats it cannot put it on top."""
    if target.kind == "class":
        sides = {name: (truth == place).astype(float) for place, name in enumerate(target.classes)}
    else:
        sides = {"higher": truth, "lower": -truth}
    present, parts = presence(matrix), []
    # Pieces of words and addresses only repeat, less readably, what whole ones say.
    is_readable = ~matrix.in_blocks(["characters"]) | matrix.in_blocks(["characters"]).all()
    is_readable &= ~pc.starts_with(table["feature"], "piece: ").to_numpy()
    strengths = pearson(present, np.column_stack(list(sides.values()))) * is_readable
    for side, strength in zip(sides, strengths, strict=True):
        top = np.argsort(-strength.round(10), kind="stable")[:_TELLING]
        top = top[strength[top] > 0]
        part = table.select(["feature", "block", "documents"]).take(top)
        part = part.append_column("side", pa.repeat(side, len(top)))
        parts.append(part.append_column("strength", pa.array(strength[top])))
    return pa.concat_tables(parts)
