"""Writes the listings and stamps that a survey calls for, touching only those that differ."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.hashes import Hashes, hash_files
from corpusmill.corpus.shards import Entry, Places, assign_shards, with_digests
from corpusmill.evaluate.outlook import OutlookSettings
from corpusmill.evaluate.results import Intake, Provenance
from corpusmill.features.blocks import parts_of
from corpusmill.features.definitions import pruning_of
from corpusmill.features.graph import Relation
from corpusmill.files import read_json, update_json
from corpusmill.models.clusters import ClusterSettings
from corpusmill.models.planning import TargetPlan
from corpusmill.models.saved import Inputs
from corpusmill.prepare.network import Linking
from corpusmill.prepare.scaling import Recipe
from corpusmill.prepare.split import count_outer_folds
from corpusmill.prepare.task import TaskSettings
from corpusmill.study import stamps
from corpusmill.study.code import versions
from corpusmill.study.plan import Plan, file_names
from corpusmill.study.survey import Survey, code_paths, edge_path, sheet_paths


def lay_out(survey: Survey) -> Plan:
    known = _remembered(paths.HASHES, Hashes)
    hashes = hash_files(survey.source.root, survey.source.items, known)
    if hashes != known:
        update_json(paths.HASHES, hashes, Hashes)
    entries = [with_digests(entry, hashes) for entry in survey.entries]
    config, sheets, keys = survey.config, survey.sheets, file_names(survey.tasks)
    plan = Plan(
        shards=_write_shards(survey, entries, hashes),
        folds=[str(n + 1) for n in range(count_outer_folds(sheets.labels, config.split))],
        targets={keys[name]: own.names for name, own in survey.models.items()},
        blocks=config.features.blocks,
        has_network=config.network is not None,
        has_clusters=config.clustering is not None or not config.targets,
        is_full=config.report == "full",
        classed=[keys[target.name] for target in sheets.labels.targets if target.classes],
    )
    update_json(paths.SOURCE, survey.source.root, Path)
    update_json(paths.LABELS, sheets.labels)
    update_json(paths.PLAN, plan)
    provenance = _provenance(survey, entries)
    _stamp_study(survey, plan, provenance.inputs)
    coded = {labels.target.name: labels.coded for labels in sheets.given}
    for name, key in keys.items():
        _stamp_target(key, survey.tasks[name], survey.models[name])
        stamps.OUTLOOK.write(_outlook(survey, coded[name].ties), key)
    stamps.REPORT.write(Intake(provenance, sheets.unmatched, coded))
    return plan


def _remembered(path: Path, kind: Any) -> Any:
    """What an earlier run noted. It only saves time, so a missing or damaged note is none."""
    with suppress(OSError, ValueError):
        return read_json(path, kind)
    return {}


def _write_shards(survey: Survey, entries: list[Entry], hashes: Hashes) -> list[str]:
    before = _remembered(paths.PLACES, Places)
    sheets = survey.sheets
    shards = assign_shards(entries, set(sheets.labels.ids), hashes, before)
    cells = SheetCells(
        sheets.columns, sheets.urls if "url" in survey.config.features.blocks else None
    )
    places = {shard: [entry.id for entry in members] for shard, members in shards.items()}
    for shard, members in shards.items():
        update_json(paths.listing(shard), members, list[Entry])
        update_json(paths.cells(shard), cells.only(places[shard]))
    update_json(paths.PLACES, places, Places)
    return list(shards)


def _stamp_study(survey: Survey, plan: Plan, digests: dict[str, str]) -> None:
    config, features, network = survey.config, survey.config.features, survey.config.network
    recipe = Recipe(
        parts_of(features.blocks), config.scaling, features.declared, pruning_of(features)
    )
    # The neighbours block weighs even the words of one training document, so none may go early.
    floors = {
        part: max(1, int(each.min_documents))
        for part, each in recipe.pruning.items()
        if not network
    }
    averaging: Relation | None = None
    if network and "neighbours" in features.blocks:
        averaging = "cocitation" if network.relation == "cocitation" else "direct"
    user_code = "".join(digests[str(path)] for path in code_paths(config))
    stamps.EXTRACTION.write(survey.extraction, files=user_code)
    stamps.AGGREGATION.write(stamps.Aggregation(plan.labelled, floors))
    stamps.TABULATION.write(stamps.Tabulation(plan.shards, survey.source.skipped))
    stamps.SPLIT.write((config.split, config.seed))
    stamps.SCALING.write(recipe)
    stamps.SAVING.write(_inputs(survey, averaging))
    stamps.PREDICTION.write(list(plan.targets))
    stamps.GATHERING.write((plan.unlabelled, survey.sheets.given))
    explored = [] if plan.targets else plan.shards
    stamps.EXPLORATION.write(ClusterSettings(explored, recipe, None, config.seed))
    if plan.has_clusters:
        k = config.clustering.k if config.clustering else None
        stamps.CLUSTERING.write(ClusterSettings(plan.shards, recipe, k, config.seed))
    if network:
        edges = edge_path(config)
        decimal = config.labels.decimal if config.labels else None
        urls = {} if edges else survey.sheets.urls
        linking = Linking(
            plan.shards,
            str(edges) if edges else None,
            urls,
            decimal,
            averaging,
            config.sample,
            config.seed,
        )
        stamps.LINKING.write(linking, files=digests.get(str(edges), ""))


def _inputs(survey: Survey, averaging: Relation | None) -> Inputs:
    config, features = survey.config, survey.config.features
    is_used = "columns" in features.blocks or averaging
    return Inputs(
        extraction=survey.extraction,
        documents=config.documents.model_copy(update={"path": ""}),
        sheets=config.labels and config.labels.model_copy(update={"path": [""]}),
        columns={name: each.kind for name, each in survey.sheets.columns.items() if is_used},
        url_column=features.url_column
        if "url" in features.blocks or survey.extraction.reads_links
        else None,
        averaging=averaging,
    )


def _outlook(survey: Survey, ties: list[str]) -> OutlookSettings:
    config, split = survey.config, survey.config.split
    assert config.labels
    cells = {
        split.column: "train",
        split.fold_column: "",
        split.time_column: "",
        config.labels.coder_column: "",
    }
    return OutlookSettings(
        is_random=config.labels.sampling == "random",
        ties=ties,
        reserved=survey.sheets.reserved,
        id_columns=[config.labels.id_column],
        other_columns={name: cell for name, cell in cells.items() if name},
        stand_ins={
            each.id: each.items[0].id for each in survey.entries if each.id != each.items[0].id
        },
    )


def _stamp_target(key: str, task: TaskSettings, plan: TargetPlan) -> None:
    stamps.TASK.write(task, key)
    stamps.EVALUATION.write(plan.names, key)
    stamps.STACK.write(list(plan.members), key)
    for model in plan.models:
        stamps.MODEL.write(model, key, model.name)
    for block, members in plan.members.items():
        stamps.MEMBERS.write(members, key, block)


def _provenance(survey: Survey, entries: list[Entry]) -> Provenance:
    documents = hashlib.sha256()
    for item in (item for entry in entries for item in entry.items):
        documents.update(f"{item.id}\0{item.digest or item.text}\0".encode())
    files = [*sheet_paths(survey.config), *code_paths(survey.config), edge_path(survey.config)]
    inputs = {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in files if path}
    return Provenance(survey.config, versions(), {"documents": documents.hexdigest()} | inputs)
