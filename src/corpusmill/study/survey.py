"""Reads and checks all of a study's inputs. It writes nothing, so a mistake harms no result."""

from dataclasses import dataclass
from pathlib import Path

from corpusmill import paths
from corpusmill.config.reading import Origin
from corpusmill.config.sections import Config
from corpusmill.corpus.columns import SheetColumn, read_column
from corpusmill.corpus.labels import Labels, gather_labels
from corpusmill.corpus.records import Records, match_records
from corpusmill.corpus.shards import Entry
from corpusmill.corpus.sheets import read_sheet
from corpusmill.corpus.sources import Source, list_source
from corpusmill.corpus.targets import TargetLabels, read_target
from corpusmill.errors import counted, listed, suggest
from corpusmill.features.definitions import define_extraction, spelled_out
from corpusmill.features.extraction import Extraction
from corpusmill.models.registry import ModelPlan, plan_models
from corpusmill.prepare.selection import settle_selection
from corpusmill.prepare.task import TaskSettings

FEWEST_LABELS = 4


@dataclass(frozen=True)
class Survey:
    config: Config
    extraction: Extraction
    source: Source
    entries: list[Entry]
    given: list[TargetLabels]
    labels: Labels
    columns: dict[str, SheetColumn]
    unmatched: dict[str, str]
    # By target.
    tasks: dict[str, TaskSettings]
    models: dict[str, list[ModelPlan]]


def survey(config: Config, origin: Origin) -> Survey:
    source = _source(config, origin)
    config = spelled_out(config, origin)
    extraction = define_extraction(config, origin)
    entries = [Entry(item.id, (item,)) for item in source.items]
    given: list[TargetLabels] = []
    labels, columns, unmatched = Labels([], [], {}), {}, {}
    if records := _records(config, source, origin):
        given = [read_target(name, section, records) for name, section in config.targets.items()]
        if given:
            labels = gather_labels(given, records, config.split)
        columns = {name: read_column(name, records) for name in config.features.columns}
        unmatched = records.unmatched()
    _check_enough(labels, origin)
    tasks = {
        target.name: TaskSettings(
            target, settle_selection(config.selection, target, origin), config.seed
        )
        for target in labels.targets
    }
    models = plan_models(config, labels.targets, origin)
    return Survey(
        config, extraction, source, entries, given, labels, columns, unmatched, tasks, models
    )


def sheet_paths(config: Config) -> list[Path]:
    return [Path(path).expanduser() for path in (config.labels.path if config.labels else ())]


def code_paths(config: Config) -> list[Path]:
    features = config.features.declared.values()
    return sorted({Path(feature.code[0]) for feature in features if feature.python})


def _check_exists(path: Path, key: tuple[str, ...], origin: Origin) -> None:
    if not path.exists():
        raise origin.mistake(
            key,
            f'is "{path}", but there is nothing at {path.absolute()}.\n'
            "Correct the path. A relative one starts from the study's folder, not from config/.",
        )


def _source(config: Config, origin: Origin) -> Source:
    key = ("documents", "path")
    _check_exists(Path(config.documents.path).expanduser(), key, origin)
    own = [
        paths.RESULTS,
        paths.CONFIG.parent,
        Path(".snakemake"),
        *sheet_paths(config),
        *code_paths(config),
    ]
    source = list_source(config.documents, own)
    if not source.items:
        reasons = (f"{id} ({reason})" for id, reason in source.skipped.items())
        found = f" It has only {listed(reasons)}." if source.skipped else ""
        raise origin.mistake(
            key,
            f'is "{config.documents.path}", which holds no documents.{found}\n'
            "Point it at a folder of HTML, XML or text files, or at a table of texts.",
        )
    return source


def _records(config: Config, source: Source, origin: Origin) -> Records | None:
    if config.labels is None:
        return None
    for path in sheet_paths(config):
        _check_exists(path, ("labels", "path"), origin)
    known = [config.labels.id_column, *config.sheet_columns.values()]
    sheets = [read_sheet(path, known) for path in sheet_paths(config)]
    for key, name in config.sheet_columns.items():
        if not any(sheet.has(name) for sheet in sheets):
            titles = [title for sheet in sheets for title in sheet.header]
            message = f'needs a column "{name}", but {sheets[0].path} has none.'
            raise origin.mistake(key, f"{message}\n{suggest(name, titles)}")
    ids = [item.id for item in source.items]
    return match_records(sheets, config.labels, ids, are_files=source.items[0].path is not None)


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
