"""Writes the listings and stamps that the inputs call for, touching only those that differ."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from corpusmill import paths
from corpusmill.analysis.clusters import ClusterSettings
from corpusmill.analysis.suggestions import SuggestionSettings
from corpusmill.analysis.topics import TopicSettings
from corpusmill.arrays import IntArray
from corpusmill.audit.results import Intake, Provenance
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.digests import with_digests
from corpusmill.corpus.listing import Entries
from corpusmill.corpus.rounds import SAMPLING
from corpusmill.corpus.shards import Places, assign_shards, is_copy
from corpusmill.evaluation.agreement import AgreementSettings
from corpusmill.features.blocks.fine_tuned import FINE_TUNED
from corpusmill.features.blocks.words import Words
from corpusmill.features.graph import Relation
from corpusmill.io.files import (
    as_json,
    file_digest,
    recall_json,
    remove_file,
    update_file,
    update_json,
)
from corpusmill.models.codebook import PART
from corpusmill.models.fine_tuning.folds import count_encoders
from corpusmill.models.planning import TargetPlan
from corpusmill.models.saved.model import Inputs
from corpusmill.paths import file_names
from corpusmill.preprocessing.network import Linking
from corpusmill.preprocessing.scaling import Preprocessing
from corpusmill.preprocessing.split import count_outer_folds
from corpusmill.preprocessing.task import TaskSettings
from corpusmill.progress import track
from corpusmill.sampling.check import SamplingSettings
from corpusmill.study_config.features import define_preprocessing
from corpusmill.workflow import stamps
from corpusmill.workflow.code import block_hash, versions
from corpusmill.workflow.inputs import edge_path
from corpusmill.workflow.plan import Plan
from corpusmill.workflow.validate_inputs import ValidatedInputs

_File = tuple[Path, bytes]


def lay_out(inputs: ValidatedInputs) -> Plan:
    root = inputs.source.root
    entries = with_digests(inputs.entries, root, paths.DIGESTS)
    config, sheets, keys = inputs.config, inputs.sheets, file_names(inputs.config.targets)
    has_label = entries.among(sheets.labels.ids)
    places = assign_shards(entries, has_label, root, Places.recall(paths.LAST_PLACES))
    shards = places.shards()
    n_outer = count_outer_folds(sheets.labels, config.split)
    plan = Plan(
        documents=root,
        shards=[shard for shard in shards if not is_copy(shard)],
        copies=list(filter(is_copy, shards)),
        rivals={
            keys[name]: model.name
            for name, own in inputs.models.items()
            for model in own.models
            if model.is_rival and model.blocks == ["words"]
        },
        folds=[str(n + 1) for n in range(n_outer)],
        targets={keys[name]: own.names for name, own in inputs.models.items()},
        blocks=config.features.blocks,
        extracted=[each.name for each in inputs.extraction.blocks],
        has_network=config.network is not None,
        has_passages=config.documents.passages is not None,
        has_topics=config.finds_topics,
        has_clusters=config.clustering is not None or not (inputs.tasks or config.topics),
        is_full=config.report == "full",
        has_estimates=config.report == "full" or bool(sheets.in_use.estimated),
        has_regressions=bool(config.estimate.regress),
        classed=[keys[target.name] for target in sheets.labels.targets if target.type.has_classes],
        selecting=[keys[name] for name, task in inputs.tasks.items() if task.selecting.k],
        coded=[keys[each.target.name] for each in sheets.given if each.coded.codings],
        guessed=[keys[target.name] for target in sheets.guessed],
        guided=[keys[name] for name in inputs.codebooks if name in inputs.tasks],
        n_encoders={
            keys[name]: count_encoders(len(sheets.labels.values[name]), n_outer, config.split.folds)
            for name in inputs.tasks
            if FINE_TUNED in config.features.blocks
        },
    )
    of_shards = _shard_files(inputs, entries, shards)
    _write(
        chain([(paths.PLACES, places.as_bytes())], of_shards, _study_files(inputs, plan, entries))
    )
    return plan


def keep_places() -> None:
    """Have later runs leave each document in the shard that this one has given it."""
    update_file(paths.LAST_PLACES, paths.PLACES.read_bytes())


def _write(files: Iterable[_File]) -> None:
    """Write these, and remove any other that the last start-up wrote."""
    written = []
    for path, content in files:
        update_file(path, content)
        written.append(path)
    for path in set(recall_json(paths.LAID_OUT, list[Path]) or ()) - set(written):
        remove_file(path, paths.WORK)
    update_json(paths.LAID_OUT, written, list[Path])


def _shard_files(
    inputs: ValidatedInputs, entries: Entries, shards: dict[str, IntArray]
) -> Iterator[_File]:
    sheets = inputs.sheets
    cells = SheetCells(
        sheets.columns, sheets.urls if "url" in inputs.config.features.blocks else None
    )
    for shard, rows in track(shards.items(), "shard"):
        members = entries.take(rows)
        yield paths.listing(shard), members.as_json()
        yield paths.cells(shard), as_json(cells.only(members.ids.to_pylist()))


def _study_files(inputs: ValidatedInputs, plan: Plan, entries: Entries) -> Iterator[_File]:
    yield paths.LABELS, as_json(inputs.sheets.labels)
    if paths.CONFIG.is_file():
        yield paths.CONFIG_READ, file_digest(paths.CONFIG).encode()
    yield paths.PLAN, as_json(plan)
    yield from _stamp_study(inputs, plan)
    sheets, split = inputs.sheets, inputs.config.split
    coded = {labels.target.name: labels.coded for labels in sheets.given}
    for given, key in zip(sheets.given, file_names(coded).values(), strict=True):
        if codings := given.coded.codings:
            settings = AgreementSettings(given.target, codings, inputs.config.seed)
            yield stamps.AGREEMENT.file(settings, key)
        if codebook := inputs.codebooks.get(name := given.target.name):
            yield stamps.CODEBOOK.file(codebook, key, more=block_hash(PART))
        if name not in inputs.tasks:
            continue
        yield from _stamp_target(key, inputs.tasks[name], inputs.models[name])
        if count := plan.n_encoders.get(key):
            encoder = inputs.extraction.settings_of(FINE_TUNED)
            yield stamps.FINE_TUNING.file((encoder, count), key, more=block_hash(FINE_TUNED))
        is_whole = len(sheets.labels.values[name]) == len(entries)
        yield stamps.CROSS_FITTING.file(not is_whole or inputs.config.sample.is_network, key)
        is_own_split = bool(split.column or split.time_column)
        # A sample of the labelled documents has none that is tied.
        is_sampled = inputs.config.sample.method not in (None, "balanced")
        ties = {id: list(codings[id].values()) for id in given.coded.ties if not is_sampled}
        yield stamps.SAMPLING.file(SamplingSettings(sheets.origins[name], is_own_split, ties), key)
        yield stamps.SUGGESTION.file(_suggestion_settings(inputs, coded[name].ties), key)
    provenance = _provenance(inputs, entries)
    yield stamps.REPORT.file(
        Intake(
            *(provenance, sheets.unmatched, coded, sheets.origins),
            *(sheets.likely_groups, sheets.notes, inputs.oddities),
        )
    )


def _stamp_study(inputs: ValidatedInputs, plan: Plan) -> Iterator[_File]:
    config, network = inputs.config, inputs.config.network
    by_block = define_preprocessing(config)
    yield from _stamp_blocks(inputs, by_block)
    averaging: Relation | None = None
    if network and "neighbours" in plan.blocks:
        averaging = "cocitation" if network.relation == "cocitation" else "direct"
        yield stamps.AVERAGING.file(averaging, more=block_hash("neighbours"))
    table = inputs.source.table
    yield stamps.TABULATION.file((inputs.source.skipped, table.encoding if table else None))
    if size := config.documents.passages:
        yield stamps.PASSAGES.file(size)
    yield stamps.SPLIT.file((config.split, config.seed))
    yield stamps.CHOICE.file(config.models is None)
    yield stamps.ANALYSIS.file(None)
    yield stamps.SAVING.file(_inputs(inputs, averaging))
    predicted = {*inputs.tasks, *inputs.codebooks}
    yield stamps.GATHERING.file(
        [each for each in inputs.sheets.given if each.target.name in predicted]
    )
    yield stamps.COMPARED.file(inputs.sheets.in_use.compared)
    yield stamps.ESTIMATED.file(inputs.sheets.in_use.estimated)
    yield stamps.ESTIMATION.file(inputs.sheets.in_use.settings)
    preprocessing = {part: own for each in by_block.values() for part, own in each.items()}
    stem = (config.features.section(Words).stem or "").lower() or None
    yield stamps.EXPLORATION.file(ClusterSettings(preprocessing, None, config.seed, stem))
    if plan.has_topics:
        count, is_asked = config.topics.k if config.topics else None, bool(config.topics)
        yield stamps.TOPICS.file(TopicSettings(count, config.seed, stem, is_asked))
    if plan.has_clusters:
        k = config.clustering.k if config.clustering else None
        yield stamps.CLUSTERING.file(ClusterSettings(preprocessing, k, config.seed, stem))
    if network:
        edges = edge_path(config)
        decimal = config.labels.decimal
        urls = {} if edges else inputs.sheets.urls
        linking = Linking(str(edges) if edges else None, urls, decimal, config.sample, config.seed)
        yield stamps.LINKING.file(linking, files={edges: inputs.digests[edges]} if edges else {})


def _stamp_blocks(inputs: ValidatedInputs, by_block: dict[str, Preprocessing]) -> Iterator[_File]:
    yield stamps.PARSING.file(inputs.extraction.parsing)
    for each in inputs.extraction.blocks:
        code = each.block.paths(inputs.config.features) if each.block.runs_user_code else []
        files = {path: inputs.digests[path] for path in code}
        more = block_hash(each.name) + each.block.digest(each.typed())
        yield stamps.BLOCK.file(each, each.name, files=files, more=more)
    for name in dict.fromkeys([*by_block, *(each.name for each in inputs.extraction.blocks)]):
        pruning = next((own.pruning for own in by_block.get(name, {}).values()), None)
        # The neighbours block weighs even the words of one training document, so none may go early.
        floor = int(pruning.min_documents) if pruning and not inputs.config.network else 1
        yield stamps.AGGREGATION.file(max(floor, 1), name)
    for name, preprocessing in by_block.items():
        yield stamps.SCALING.file(preprocessing, name, more=block_hash(name))


def _inputs(inputs: ValidatedInputs, averaging: Relation | None) -> Inputs:
    config, features = inputs.config, inputs.config.features
    is_used = "columns" in features.blocks or averaging
    return Inputs(
        extraction=inputs.extraction,
        documents=config.documents.model_copy(update={"path": "", "worksheet": None}),
        sheets=config.labels.model_copy(update={"path": [""], "worksheet": None}),
        columns={name: each.kind for name, each in inputs.sheets.columns.items() if is_used},
        url_column=features.url_column
        if "url" in features.blocks or inputs.extraction.parsing.reads_links
        else None,
        averaging=averaging,
    )


def _suggestion_settings(inputs: ValidatedInputs, ties: list[str]) -> SuggestionSettings:
    config, split = inputs.config, inputs.config.split
    cells = {
        split.column: "train",
        split.fold_column: "",
        split.group_column: "",
        split.time_column: "",
        config.labels.coder_column: "",
        SAMPLING: "chosen",
    }
    combined = inputs.entries if config.documents.combine_by else ()
    return SuggestionSettings(
        ties=ties,
        reserved=inputs.sheets.reserved,
        id_columns=[config.labels.id_column],
        other_columns={name: cell for name, cell in cells.items() if name},
        stand_ins={each.id: each.items[0].id for each in combined if each.id != each.items[0].id},
    )


def _stamp_target(key: str, task: TaskSettings, plan: TargetPlan) -> Iterator[_File]:
    yield stamps.TASK.file(task, key)
    yield stamps.EVALUATION.file(plan.names, key)
    for model in plan.models:
        yield stamps.MODEL.file(model, key, model.name)
    for block, members in plan.members.items():
        yield stamps.MEMBERS.file(members, key, block)


def _provenance(inputs: ValidatedInputs, entries: Entries) -> Provenance:
    documents = hashlib.sha256()
    for batch in entries.items.batches():
        items = zip(*map(batch.values, ("id", "digest", "text")), strict=True)
        documents.update(
            "".join(f"{id}\0{digest or text}\0" for id, digest, text in items).encode()
        )
    files = {str(path): digest for path, digest in inputs.digests.items()}
    return Provenance(
        inputs.config,
        versions(inputs.config.features.blocks),
        {"documents": documents.hexdigest()} | files,
    )
