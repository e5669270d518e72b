"""Removes what belongs to shards, targets, folds and models that the study no longer has."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from corpusmill import paths
from corpusmill.models.registry import STACK
from corpusmill.study.plan import Plan

_PER_SHARD = ("extract_features", "predict_documents")
_PER_TARGET = (
    "select_features",
    "fit_model",
    "fit_members",
    "stack_models",
    "evaluate_models",
    "rank_features",
    "save_model",
    "explain_models",
    "estimate_shares",
    "suggest_labels",
)


def remove_leftovers(plan: Plan) -> None:
    for folder in (paths.SHARDS, *(paths.LOGS / rule for rule in _PER_SHARD)):
        _keep_only(folder, {*plan.shards, *plan.labelled, *plan.unlabelled})
    for folder in (
        paths.TARGETS,
        paths.WORK / "targets",
        *(paths.LOGS / rule for rule in _PER_TARGET),
    ):
        _keep_only(folder, plan.targets)
    _keep_only(paths.LOGS / "scale_features", plan.folds)
    for target, models in plan.targets.items():
        _keep_only(paths.LOGS / "select_features" / target, plan.folds)
        _keep_only(paths.LOGS / "fit_model" / target, plan.folds)
        stacked = plan.folds if STACK in models else []
        _keep_only(paths.LOGS / "fit_members" / target, stacked)
        _keep_only(paths.LOGS / "stack_models" / target, stacked)
        for fold in plan.folds:
            _keep_only(paths.LOGS / "fit_members" / target / fold, plan.blocks)
            _keep_only(paths.members(target, fold, "any").parent, plan.blocks if stacked else [])
            _keep_only(paths.LOGS / "fit_model" / target / fold, models)
            _keep_only(paths.fit(target, fold, "any").parent, models)
    optional = {
        paths.SPLIT,
        paths.SCALED,
        paths.PREDICTIONS,
        paths.PREDICTIONS_CSV,
        paths.EDGES,
        paths.CLUSTERS,
    }
    optional |= {
        path(target)
        for target in plan.targets
        for path in (paths.prevalence, paths.review, paths.label_next)
    }
    _remove(optional - set(plan.results()))
    _remove([] if plan.has_network else [paths.NETWORK])
    _remove([] if plan.has_clusters else [paths.CLUSTERING])
    _remove(list(paths.RESULTS.rglob(".*.partial")))  # from a run that was killed


def _keep_only(folder: Path, names: Collection[str]) -> None:
    entries = list(folder.iterdir()) if folder.is_dir() else []
    _remove(each for each in entries if (each.name if each.is_dir() else each.stem) not in names)


def _remove(entries: Iterable[Path]) -> None:
    for entry in entries:
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink(missing_ok=True)
