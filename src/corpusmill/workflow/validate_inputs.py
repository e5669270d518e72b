"""Reads and checks all of a study's inputs. It writes no result, so a mistake harms none."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from corpusmill import paths
from corpusmill.audit.likely_groups import LikelyGroup, find_likely_groups
from corpusmill.audit.results import Oddities
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.columns import SheetColumn, has_serial_dates, read_column, read_urls
from corpusmill.corpus.edges import check_edge_header
from corpusmill.corpus.listing import Entries
from corpusmill.corpus.outline import Outline, outline_of
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.rounds import OFFERED
from corpusmill.corpus.sources import Source
from corpusmill.errors import counted
from corpusmill.features.extraction import Extraction
from corpusmill.io.files import file_digest
from corpusmill.models.codebook import Codebook
from corpusmill.models.planning import TargetPlan, plan_models
from corpusmill.preprocessing.sampling import sample_labels
from corpusmill.preprocessing.selection import settle_selection
from corpusmill.preprocessing.task import TaskSettings
from corpusmill.study_config.features import define_extraction, spelled_out
from corpusmill.study_config.model import Config
from corpusmill.targets.coders import Note, read_notes
from corpusmill.targets.labels import FEWEST_LABELS, Labels, gather_labels, reserved_ids
from corpusmill.targets.origins import Origins, read_origins
from corpusmill.targets.target import Target, TargetLabels, read_target
from corpusmill.targets.target_type import Label
from corpusmill.workflow.codebooks import codebook_of, guided_targets, needs_no_labels
from corpusmill.workflow.columns import ColumnsInUse, read_columns_in_use
from corpusmill.workflow.corpus import Corpus, check_column, check_exists, read_corpus
from corpusmill.workflow.inputs import (
    check_unchanged,
    edge_path,
    named_paths,
)


@dataclass(frozen=True)
class Sheets:
    """What the label sheets say."""

    given: list[TargetLabels] = field(default_factory=list)
    origins: dict[str, Origins] = field(default_factory=dict)
    labels: Labels = field(default_factory=lambda: Labels([], [], {}))
    columns: dict[str, SheetColumn] = field(default_factory=dict)
    urls: dict[str, str] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)
    # The documents of the user's own test part, whether or not they have a label.
    reserved: list[str] = field(default_factory=list)
    in_use: ColumnsInUse = field(default_factory=ColumnsInUse)
    likely_groups: list[LikelyGroup] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    # The targets that have too few labels for a model, and go by their codebook.
    guessed: list[Target] = field(default_factory=list)


@dataclass(frozen=True)
class ValidatedInputs:
    config: Config
    extraction: Extraction
    source: Source
    entries: Entries
    sheets: Sheets
    # By target.
    tasks: dict[str, TaskSettings]
    models: dict[str, TargetPlan]
    codebooks: dict[str, Codebook]
    # Of each file that the config names, apart from the documents.
    digests: dict[Path, str]
    oddities: Oddities


def validate_inputs(config: Config, origin: Origin) -> ValidatedInputs:
    digests = {path: file_digest(path) for path in named_paths(config) if path.is_file()}
    found = _validate(config, origin, digests)
    check_unchanged(digests)
    return found


def _validate(config: Config, origin: Origin, digests: dict[Path, str]) -> ValidatedInputs:
    corpus = read_corpus(config, origin, paths.SPOOL)
    source, entries, sheets = corpus.source, corpus.entries, _read_sheets(config, origin, corpus)
    if edges := edge_path(config):
        check_exists(edges, ("network", "edges"), origin)
        check_edge_header(edges)
    labels = sheets.labels
    _check_enough(sheets, origin)
    # Only labelled documents decide, so that adding unlabelled ones changes no model.
    deciding = [id for id in labels.ids if not (labels.is_test or {}).get(id)]
    items = (entries.take(np.flatnonzero(entries.among(deciding))) if deciding else entries).items
    outline = outline_of(items, source.root, Parsing.of(config.documents))
    config = spelled_out(config, origin, outline)
    extraction, models = (
        define_extraction(config, origin),
        plan_models(config, labels.targets, origin),
    )
    n_free = len(entries) - len({*labels.ids, *sheets.reserved})
    codebooks = [codebook_of(each, config, extraction, []) for each in sheets.guessed]
    codebooks += (
        codebook_of(each, config, extraction, sheets.reserved)
        for each in guided_targets(config, labels, models, n_free)
    )
    return ValidatedInputs(
        config=config,
        extraction=extraction,
        source=source,
        entries=entries,
        sheets=sheets,
        tasks={target.name: _task(config, target, origin) for target in labels.targets},
        models=models,
        codebooks={each.target.name: each for each in codebooks},
        digests=digests,
        oddities=_oddities(corpus, sheets, outline),
    )


def _read_sheets(config: Config, origin: Origin, corpus: Corpus) -> Sheets:
    features, records = config.features, corpus.records
    may_guess = [name for name in config.targets if needs_no_labels(name, config, records)]
    for key, name in config.sheet_columns.items():
        if not (key[0] == "targets" and name in may_guess):
            check_column(records, name, key, origin)
    reserved = reserved_ids(records, config.split)
    given = [read_target(name, own, records, reserved) for name, own in config.targets.items()]
    for each in given:
        if each.coded_ids and (fault := each.target.type.classes_fault()):
            raise origin.mistake(("targets", each.target.name), fault)
    labelled = {each.target.name: each.coded_ids for each in given}
    origins = {
        name: read_origins(name, labelled, records, len(corpus.entries), own.class_names or ())
        for name, own in config.targets.items()
    }
    # Before there is enough for a model, a pilot has its agreement and a codebook its guesses.
    short = [
        each
        for each in given
        if (each.coded.codings or each.target.name in may_guess)
        and not _is_enough(_usable(each.values, reserved))
    ]
    modelled = [each for each in given if each not in short]
    columns = {name: read_column(name, records) for name in features.columns}
    urls = read_urls(features.url_column, records) if features.url_column else {}
    sheets = Sheets(
        given,
        origins,
        columns=columns,
        urls=urls,
        unmatched=records.unmatched(),
        notes=read_notes(records),
        guessed=[each.target for each in short if each.target.name in may_guess],
    )
    if not modelled:
        is_described = config.finds_topics or features.dictionaries
        return (
            replace(sheets, in_use=read_columns_in_use(config, origin, corpus, ()))
            if is_described
            else sheets
        )
    own_origins = [origins[each.target.name] for each in modelled]
    labels = gather_labels(modelled, own_origins, records, config.split)
    labels = sample_labels(labels, config.sample, config.seed)
    in_use = read_columns_in_use(config, origin, corpus, set(labels.ids))
    taken = [*config.sheet_columns.values(), *config.label_columns, config.documents.text_column]
    taken += (name + OFFERED for name in config.targets)
    likely = find_likely_groups(records, modelled, taken)
    return replace(sheets, labels=labels, reserved=reserved, in_use=in_use, likely_groups=likely)


def _oddities(corpus: Corpus, sheets: Sheets, outline: Outline) -> Oddities:
    tables = (each.sheet for each in corpus.records.matched)
    columns = sheets.columns | sheets.in_use.estimated
    return Oddities(
        {str(each.path): each.encoding or "" for each in tables if each.is_guess},
        [name for name, column in columns.items() if has_serial_dates(name, column)],
        outline.has_pages,
    )


def _task(config: Config, target: Target, origin: Origin) -> TaskSettings:
    votes = config.network and "neighbours" in config.features.blocks
    return TaskSettings(
        target=target,
        selecting=settle_selection(config.selection, target, origin),
        reducing=config.reduction,
        sampling=config.sample,
        voting=config.network.relation if config.network and votes else None,
        seed=config.seed,
    )


def _usable(values: Mapping[str, Label], reserved: Collection[str]) -> list[Label]:
    return [values[id] for id in values.keys() - reserved]


def _is_enough(usable: Sequence[Label]) -> bool:
    return len(usable) >= FEWEST_LABELS and len(set(usable)) > 1


def _check_enough(sheets: Sheets, origin: Origin) -> None:
    for target in sheets.labels.targets:
        if not _is_enough(usable := _usable(sheets.labels.values[target.name], sheets.reserved)):
            raise origin.mistake(
                ("targets", target.name),
                f"has {counted(len(usable), 'label')} to learn from, with "
                f"{counted(len(set(usable)), 'different value')}.\nLabel more documents: it takes "
                f"{FEWEST_LABELS} with two different values to run at all, and dozens to learn. "
                + (
                    f"A round is waiting in {waiting}: put the sheets that its coding pages save "
                    "into rounds/, or fill it in."
                    if (waiting := next(iter(sheets.origins[target.name].blank), None))
                    else "`corpusmill label` draws a round into rounds/, for you to fill in."
                ),
            )
