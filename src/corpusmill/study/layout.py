"""Writes the listings and stamps that a survey calls for, touching only those that differ."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.corpus.columns import SheetColumn
from corpusmill.corpus.shards import Entry, Hashes, assign_shards, digest, hash_files, with_digests
from corpusmill.evaluate.results import Intake, Provenance
from corpusmill.files import read_json, update_json
from corpusmill.models.saved import Inputs
from corpusmill.prepare.scaling import Recipe
from corpusmill.prepare.split import count_outer_folds
from corpusmill.study import stamps
from corpusmill.study.code import versions
from corpusmill.study.plan import Plan, file_names
from corpusmill.study.survey import Survey, code_paths, sheet_paths


def lay_out(survey: Survey) -> Plan:
    hashes = hash_files(survey.source.root, survey.source.items, _remembered(paths.HASHES, Hashes))
    update_json(paths.HASHES, hashes, Hashes)
    entries = [with_digests(entry, hashes) for entry in survey.entries]
    keys = file_names(survey.tasks)
    plan = Plan(
        shards=_write_shards(survey, entries, hashes),
        folds=[str(n + 1) for n in range(count_outer_folds(survey.labels, survey.config.split))],
        targets={keys[name]: [each.name for each in own] for name, own in survey.models.items()},
    )
    update_json(paths.SOURCE, survey.source.root, Path)
    update_json(paths.LABELS, survey.labels)
    update_json(paths.PLAN, plan)
    _stamp_study(survey, plan)
    for name, key in keys.items():
        stamps.TASK.write(survey.tasks[name], key)
        stamps.EVALUATION.write(plan.targets[key], key)
        for model in survey.models[name]:
            stamps.MODEL.write(model, key, model.name)
    merged = {labels.target.name: labels.merged for labels in survey.given}
    stamps.REPORT.write(Intake(_provenance(survey, entries), survey.unmatched, merged))
    return plan


def _remembered(path: Path, kind: Any) -> Any:
    """What an earlier run noted. It only saves time, so a missing or damaged note is none."""
    with suppress(OSError, ValueError):
        return read_json(path, kind)
    return {}


def _write_shards(survey: Survey, entries: list[Entry], hashes: Hashes) -> list[str]:
    before = _remembered(paths.PLACES, dict[str, str])
    shards = assign_shards(entries, set(survey.labels.ids), hashes, before)
    for shard, members in shards.items():
        ids = [entry.id for entry in members]
        cells = {name: column.only(ids) for name, column in survey.columns.items()}
        update_json(paths.listing(shard), members, list[Entry])
        update_json(paths.cells(shard), cells, dict[str, SheetColumn])
    places = {entry.id: shard for shard, members in shards.items() for entry in members}
    update_json(paths.PLACES, places, dict[str, str])
    return list(shards)


def _stamp_study(survey: Survey, plan: Plan) -> None:
    config, features = survey.config, survey.config.features
    user_code = "".join(digest(path.read_bytes()) for path in code_paths(config))
    floors = {block: max(1, int(each.min_documents)) for block, each in features.pruning.items()}
    used = survey.columns if "columns" in features.blocks else {}
    kinds = {name: column.kind for name, column in used.items()}
    stamps.EXTRACTION.write(survey.extraction, user_code=user_code)
    stamps.AGGREGATION.write(stamps.Aggregation(plan.labelled, floors))
    stamps.TABULATION.write(stamps.Tabulation(plan.shards, survey.source.skipped))
    stamps.SPLIT.write((config.split, config.seed))
    stamps.SCALING.write(
        Recipe(features.blocks, config.scaling, features.declared, features.pruning)
    )
    stamps.SAVING.write(
        Inputs(survey.extraction, config.documents.id_column, config.documents.text_column, kinds)
    )
    stamps.PREDICTION.write(list(plan.targets))
    stamps.GATHERING.write((plan.unlabelled, survey.given))


def _provenance(survey: Survey, entries: list[Entry]) -> Provenance:
    documents = hashlib.sha256()
    for item in (item for entry in entries for item in entry.items):
        documents.update(f"{item.id}\0{item.digest or item.text}\0".encode())
    files = [*sheet_paths(survey.config), *code_paths(survey.config)]
    inputs = {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    return Provenance(survey.config, versions(), {"documents": documents.hexdigest()} | inputs)
