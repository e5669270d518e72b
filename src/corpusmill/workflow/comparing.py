"""`corpusmill compare`: what differs in two studies' configs, and in their scores."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from corpusmill import paths
from corpusmill.arrays import FloatArray
from corpusmill.errors import UserError, counted, listed
from corpusmill.evaluation.comparison import Difference, paired_difference
from corpusmill.targets.metrics import NAMES, merit
from corpusmill.terminal import Answer, aligned
from corpusmill.workflow.last_run import LastRun

_FEWEST_DOCUMENTS, _LONGEST_VALUE = 10, 60
_TITLES = ("target", "metric", "part", "documents", "a", "b", "difference", "low", "high")


def compare(first: Path, second: Path, *, test: bool) -> Answer:
    """With `test`, on the test documents too."""
    runs = LastRun(first), LastRun(second)
    if not (shared := [name for name in runs[0].predicted if name in runs[1].predicted]):
        found = " and ".join(listed(run.predicted) or "none" for run in runs)
        raise UserError(f"The two studies predict no target in common: {found}.\nName two that do.")
    lines = [f"A is {first}, and B is {second}.", *runs[0].notes, *runs[1].notes, ""]
    differing = list(_differences(runs[0].config, runs[1].config, ""))
    lines += (
        ["Their configs differ in:", *aligned([["", "A", "B"], *differing], 3)]
        if differing
        else ["They were run with the same config."]
    )
    rows: list[tuple[Any, ...]] = []
    for name in shared:
        for is_test in (False, True)[: 1 + test]:
            lines += ["", *_compared(runs, name, rows, is_test=is_test)]
    if not test and all(run.tested for run in runs):
        lines += [
            "",
            "Choose by these. --test also compares the test scores, once you have chosen.",
        ]
    return Answer(
        lines, {title: [row[place] for row in rows] for place, title in enumerate(_TITLES)}
    )


def _differences(first: Any, second: Any, key: str) -> Iterator[list[str]]:
    if isinstance(first, dict) and isinstance(second, dict):
        for name in first | second:
            yield from _differences(first.get(name), second.get(name), f"{key}.{name}".lstrip("."))
    elif first != second and not all(each in (None, []) for each in (first, second)):
        yield [key, _shown(first), _shown(second)]


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        value = {key: each for key, each in value.items() if each is not None}
    text = "(not set)" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"


def _compared(
    runs: Sequence[LastRun], name: str, rows: list[tuple[Any, ...]], *, is_test: bool
) -> list[str]:
    """Add the comparison to `rows`, and say it in words."""
    kind, metric = (runs[0].metrics(name)[key] for key in ("kind", "metric"))
    metric = "macro_f1" if metric == "roc_auc" else metric  # which needs more than predictions
    where = "on the test part" if is_test else "in cross-validation"
    if runs[1].metrics(name)["kind"] != kind:
        return [f"{name} is of another kind in each study, so their scores cannot be compared."]
    first, second = (_predictions(run, name, is_test=is_test) for run in runs)
    both = [id for id in first if id in second]
    if len(ids := [id for id in both if first[id][0] == second[id][0]]) < _FEWEST_DOCUMENTS:
        return [
            f"{name}, {where}: only {counted(len(ids), 'document')} have the same label in both."
        ]
    classes = list(dict.fromkeys(each for run in runs for each in run.classes(name)))
    truth, *predicted = (
        _as_values([own[id][place] for id in ids], kind, classes)
        for own, place in ((first, 0), (first, 1), (second, 1))
    )
    split, seed = runs[0].config["split"], runs[0].config["seed"]
    n_folds = None if is_test and split["scheme"] == "holdout" else split["folds"]
    found = paired_difference(metric, truth, predicted, _groups(runs, ids), seed, n_folds)
    gap, part = found.second - found.first, "test" if is_test else "cross_validation"
    rows.append((name, metric, part, len(ids), found.first, found.second, gap, *found.interval))
    digits = 0 if found.first >= 1000 else 3
    low, high = (f"{each:+z,.{digits}f}" for each in found.interval)
    lines = [
        f"{name}, {NAMES[metric]} {where}, on the {len(ids):,} documents that both scored:",
        f"  A {found.first:,.{digits}f}, B {found.second:,.{digits}f}. B less A is "
        f"{gap:+z,.{digits}f} (95% interval {low} to {high}). {_verdict(metric, found)}",
    ]
    if len(both) > len(ids):
        lines.append(f"  Left out, since their labels differ: {len(both) - len(ids):,}.")
    if not is_test and any(run.config["split"]["scheme"] != "holdout" for run in runs):
        lines.append(
            "  Under cross_validation these are the test scores too, so choosing flatters them."
        )
    return lines


def _predictions(run: LastRun, name: str, *, is_test: bool) -> dict[str, tuple[Any, Any]]:
    """Each document's label and its prediction by the chosen model, which did not see it."""
    if not run.has(path := paths.held_out(run.key(name))):
        return {}
    table, is_holdout = run.table(path), run.config["split"]["scheme"] == "holdout"
    part = "train" if is_holdout and not is_test else "test"
    table = table.filter(
        (pc.field("model") == run.metrics(name)["chosen"]) & (pc.field("part") == part)
    )
    return {row["id"]: (row["truth"], row["prediction"]) for row in table.to_pylist()}


def _as_values(labels: list[Any], kind: str, classes: list[str]) -> FloatArray:
    if kind == "multilabel":
        return np.array([[each in label.split("|") for each in classes] for label in labels], float)
    return np.array(list(map(classes.index, labels)) if classes else labels, float)


def _groups(runs: Sequence[LastRun], ids: list[str]) -> Any:
    """Those of the study that has the fewer."""
    tables = (run.table(paths.SPLIT).select(["id", "group"]).to_pydict().values() for run in runs)
    named = (dict(zip(*table, strict=True)) for table in tables)
    return min(
        (np.unique([own[id] for id in ids], return_inverse=True)[1] for own in named), key=np.max
    )


def _verdict(metric: str, found: Difference) -> str:
    low, high = sorted(merit(metric, 1) * each for each in found.interval)
    if low == high == 0:
        return "They are the same."
    return (
        "B is better." if low > 0 else "A is better." if high < 0 else "Neither is clearly better."
    )
