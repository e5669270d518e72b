"""The right-hand side of a regression, in the notation of R and statsmodels. It runs no code."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, IntArray, follows_from_earlier
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.groupings import group_by, in_years
from corpusmill.errors import UserError, listed

MOST_TERMS = 200
_FUNCTIONS = ("C", "I", "log", "center", "contr.treatment")
_PLAIN = (
    *(ast.Expression, ast.Constant, ast.Load, ast.keyword, ast.Compare, ast.cmpop),
    *(ast.UnaryOp, ast.USub, ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div),
)
_EXAMPLE = "Write columns with + between them, as in party + year. docs/estimates.md has more."


@dataclass(frozen=True)
class Terms:
    names: list[str]
    # The documents that have a value in every column, and their values of each term.
    rows: IntArray
    values: FloatArray


def columns_of(formula: str) -> list[str]:
    """Raises ValueError with the rest of a sentence about the formula, and the fix."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    try:
        parsed = Formula(formula)
    except (FormulaicError, SyntaxError, RecursionError):
        raise ValueError(
            f"is no formula.\n{_EXAMPLE} Put `backticks` around a name with spaces."
        ) from None
    if not isinstance(parsed, SimpleFormula):
        raise ValueError("has more than a right-hand side.\nLeave out the target, and any ~ or |.")
    names: list[str] = []
    for factor in (factor for term in parsed for factor in term.factors):
        if factor.eval_method.value == "lookup":
            names.append(factor.expr)
        elif factor.eval_method.value == "python":
            names += _names_in(factor.expr)
    if not names:
        raise ValueError(f"names no column.\n{_EXAMPLE}")
    return list(dict.fromkeys(names))


def _names_in(expression: str) -> list[str]:
    quoted = re.findall(r"`([^`]*)`", expression)
    names, waiting = (
        [],
        list[ast.AST]([ast.parse(re.sub(r"`[^`]*`", "1", expression), mode="eval")]),
    )
    for node in waiting:
        if isinstance(node, ast.Name):
            names.append(node.id)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in _FUNCTIONS:
            waiting += [*node.args, *node.keywords]
        elif isinstance(node, _PLAIN):
            waiting += ast.iter_child_nodes(node)
        else:
            raise ValueError(
                f"has {expression}, which is more than a formula may do.\n"
                f"Use + - * /, comparisons and the functions {listed(_FUNCTIONS, 9)}."
            )
    return quoted + names


def build_terms(formula: str, columns: Mapping[str, SheetColumn], ids: Sequence[str]) -> Terms:
    import pandas as pd
    from formulaic import model_matrix
    from formulaic.errors import FormulaicError

    def mistake(message: str) -> UserError:
        return UserError(f'estimate.regress has "{formula}", {message}')

    table = pd.DataFrame(
        {name: _values(columns[name], ids) for name in columns_of(formula)}, dtype=object
    )
    table = table.dropna().infer_objects()
    try:
        with np.errstate(all="ignore"):
            # Every combination of values once, which shows the terms at little cost in memory.
            distinct = table.drop_duplicates()
            width = model_matrix(formula, distinct, context={}, output="sparse").shape[1]
            if width > min(MOST_TERMS, len(table) - 1):
                raise mistake(
                    f"which makes {width:,} terms for {len(table):,} documents; the limit is "
                    f"{MOST_TERMS}, and fewer than the documents.\nLeave out a column with many "
                    "values."
                )
            matrix = model_matrix(formula, table, context={}, na_action="ignore")
    except (FormulaicError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise mistake(f"which cannot be worked out ({cause}).\n{_EXAMPLE}") from None
    names, values = list(matrix.columns), matrix.to_numpy(float)
    if not (is_finite := np.isfinite(values).all(axis=0)).all():
        raise mistake(
            f"in which {names[is_finite.argmin()]} is not always a number.\nAvoid log(0) and "
            "division by 0."
        )
    if (is_spare := follows_from_earlier(values)).any():
        raise mistake(
            f"in which {names[is_spare.argmax()]} is constant, or follows from the other terms.\n"
            "Leave out the column that repeats another."
        )
    return Terms(names, table.index.to_numpy(), values)


def _values(column: SheetColumn, ids: Sequence[str]) -> list[object]:
    if column.is_numeric:
        numbers = np.array([column.values.get(id, np.nan) for id in ids], dtype=float)
        numbers = in_years(numbers) if column.kind == "date" else numbers
        # Whole numbers name their levels as 1997, and not as 1997.0.
        return [int(each) if each.is_integer() else each for each in numbers.tolist()]
    grouping = group_by(column, ids)
    both = zip(ids, grouping.codes, strict=True)
    return [grouping.names[code] if id in column.values else None for id, code in both]
