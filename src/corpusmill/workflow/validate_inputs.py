"""Reads and checks all of a study's inputs. It writes no result, so a mistake harms none."""

from dataclasses import dataclass, field
from pathlib import Path

from corpusmill import paths
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.columns import SheetColumn, read_column, read_urls
from corpusmill.corpus.combining import combine
from corpusmill.corpus.edges import check_edge_header
from corpusmill.corpus.outline import outline_of
from corpusmill.corpus.records import Records, match_records
from corpusmill.corpus.shards import Entry
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import counted, listed, suggest
from corpusmill.features.extraction import Extraction
from corpusmill.io.files import file_digest
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.sheets import read_sheet
from corpusmill.models.planning import TargetPlan, plan_models
from corpusmill.preprocessing.sampling import sample_labels
from corpusmill.preprocessing.selection import settle_selection
from corpusmill.preprocessing.task import TaskSettings
from corpusmill.study_config.features import define_extraction, spelled_out
from corpusmill.study_config.model import Config
from corpusmill.targets.labels import FEWEST_LABELS, Labels, gather_labels, read_parts
from corpusmill.targets.target import Target, TargetLabels, read_target
from corpusmill.workflow.inputs import (
    check_unchanged,
    documents_path,
    edge_path,
    named_paths,
    sheet_paths,
)


@dataclass(frozen=True)
class Sheets:
    """What the label sheets say."""

    given: list[TargetLabels] = field(default_factory=list)
    labels: Labels = field(default_factory=lambda: Labels([], [], {}))
    columns: dict[str, SheetColumn] = field(default_factory=dict)
    urls: dict[str, str] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)
    # The documents of the user's own test part, whether or not they have a label.
    reserved: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ValidatedInputs:
    config: Config
    extraction: Extraction
    source: Source
    entries: list[Entry]
    sheets: Sheets
    # By target.
    tasks: dict[str, TaskSettings]
    models: dict[str, TargetPlan]
    # Of each file that the config names, apart from the documents.
    digests: dict[Path, str]


def validate_inputs(config: Config, origin: Origin) -> ValidatedInputs:
    digests = {path: file_digest(path) for path in named_paths(config) if path.is_file()}
    found = _validate(config, origin, digests)
    check_unchanged(digests)
    return found


def _validate(config: Config, origin: Origin, digests: dict[Path, str]) -> ValidatedInputs:
    source = _source(config, origin)
    entries, sheets = [Entry(item.id, (item,)) for item in source.items], Sheets()
    if records := _records(config, source, origin):
        if config.documents.combine_by:
            entries, records = combine(source.items, records, config.documents.combine_by)
        sheets = _read_sheets(config, records)
    if edges := edge_path(config):
        _check_exists(edges, ("network", "edges"), origin)
        check_edge_header(edges)
    labels = sheets.labels
    _check_enough(labels, origin)
    # Only labelled documents decide, so that adding unlabelled ones changes no model.
    deciding = {id for id in labels.ids if not (labels.is_test or {}).get(id)}
    items = [
        item for entry in entries if entry.id in deciding or not deciding for item in entry.items
    ]
    config = spelled_out(config, origin, outline_of(items, source.root))
    return ValidatedInputs(
        config=config,
        extraction=define_extraction(config, origin),
        source=source,
        entries=entries,
        sheets=sheets,
        tasks={target.name: _task(config, target, origin) for target in labels.targets},
        models=plan_models(config, labels.targets, origin),
        digests=digests,
    )


def _read_sheets(config: Config, records: Records) -> Sheets:
    features = config.features
    given = [read_target(name, section, records) for name, section in config.targets.items()]
    labels = Sheets().labels
    if given:
        labels = sample_labels(
            gather_labels(given, records, config.split), config.sample, config.seed
        )
    columns = {name: read_column(name, records) for name in features.columns}
    urls = read_urls(features.url_column, records) if features.url_column else {}
    reserved = sorted(
        id for id, is_test in (read_parts(records, config.split) or {}).items() if is_test
    )
    return Sheets(given, labels, columns, urls, records.unmatched(), reserved)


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


def _check_exists(path: Path, key: tuple[str, ...], origin: Origin) -> None:
    if not path.exists():
        raise origin.mistake(
            key,
            f'is "{path}", but there is nothing at {path.absolute()}.\n'
            "Correct the path. A relative one starts from the study's folder, not from config/.",
        )


def _source(config: Config, origin: Origin) -> Source:
    key = ("documents", "path")
    _check_exists(documents_path(config), key, origin)
    own = [paths.RESULTS, *paths.WRITTEN, paths.CONFIG.parent, Path(".snakemake"), *origin.files]
    source = list_source(config.documents, paths.SPOOL, [*own, *named_paths(config)])
    if not source.items:
        reasons = (f"{id} ({reason})" for id, reason in source.skipped.items())
        found = f" It has only {listed(reasons)}." if source.skipped else ""
        raise origin.mistake(
            key,
            f'is "{config.documents.path}", which holds no documents.{found}\n'
            f"Point it at a folder of {READABLE} files, an archive of them, or a table of "
            "texts.",
        )
    return source


def _records(config: Config, source: Source, origin: Origin) -> Records | None:
    for path in sheet_paths(config):
        _check_exists(path, ("labels", "path"), origin)
    if config.labels is None:
        return None
    known = [config.labels.id_column, *config.sheet_columns.values()]
    sheets = [read_sheet(path, known) for path in sheet_paths(config)]
    for key, name in config.sheet_columns.items():
        if not any(sheet.has(name) for sheet in sheets):
            titles = [title for sheet in sheets for title in sheet.header]
            message = f'needs a column "{name}", but {sheets[0].path} has none.'
            raise origin.mistake(key, f"{message}\n{suggest(name, titles)}")
    ids = [item.id for item in source.items]
    return match_records(sheets, config.labels, ids, are_files=source.has_files)


def _check_enough(labels: Labels, origin: Origin) -> None:
    for target in labels.targets:
        values = labels.values[target.name]
        usable = [value for id, value in values.items() if not (labels.is_test or {}).get(id)]
        if len(usable) < FEWEST_LABELS or len(set(usable)) < 2:
            raise origin.mistake(
                ("targets", target.name),
                f"has {counted(len(usable), 'label')} to learn from, with "
                f"{counted(len(set(usable)), 'different value')}.\nLabel more documents: it takes "
                f"{FEWEST_LABELS} with two different values to run at all, and dozens to learn.",
            )
