"""Lists a study's documents, and reads its sheets into one table of columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from corpusmill import paths
from corpusmill.config.yaml_files import Key, Origin
from corpusmill.corpus.combining import combine
from corpusmill.corpus.listing import Entries
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.names import FOLDER, name_columns, only_classes
from corpusmill.corpus.records import MatchedSheet, Records, Role, match_sheet
from corpusmill.corpus.rounds import NOTE, PROBABILITY, SAMPLING, is_review
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import listed, nearest, suggest
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.sheets import SeveralWorksheetsError, SheetOptions, fold, read_sheet
from corpusmill.study_config.model import Config
from corpusmill.targets.wide_sheets import join_label_columns, stack_coder_columns
from corpusmill.workflow.inputs import documents_path, named_paths, sheet_paths


@dataclass(frozen=True)
class Corpus:
    source: Source
    entries: Entries
    records: Records


def read_corpus(
    config: Config, origin: Origin, scratch: Path, study: Path = Path(), by: str | None = None
) -> Corpus:
    """An archive is spooled into `scratch`. `by` is a column that the config may not name."""
    source = _source(config, origin, scratch, study)
    sheets = list(_sheets(config, origin, source, study))
    sheets += _names(config, origin, source, Records(sheets, config.labels), by)
    records = _narrowed(Records(sheets, config.labels), config, origin)
    if column := config.documents.combine_by:
        check_column(records, column, ("documents", "combine_by"), origin)
        return Corpus(source, *combine(source.items, records, column))
    return Corpus(source, Entries.each_of(source.items), records)


def check_column(records: Records, name: str, key: Key, origin: Origin) -> None:
    if records.having(name):
        return
    hint = " With no labels yet, `corpusmill label` draws a first round." * (
        key[0] == "targets" and not records.without("documents").matched
    )
    if not records.matched:
        raise origin.mistake(
            key,
            "names a column, but there is no label sheet.\nAdd labels: {path: labels.csv}, or for "
            f"the files' folders name the column {FOLDER}.{hint}",
        )
    titles = records.titles
    if key[0] == "targets" and len(key) == 2:
        own = (SAMPLING, PROBABILITY, NOTE, fold(records.settings.coder_title))
        titles = [title for title in titles if fold(title) not in own]
        if not (hint or nearest(name, titles)):
            hint = (
                " If there is a column for each coder or label, list those in labels.coder_columns "
                f"or targets.{name}.columns. For a new target, `corpusmill label` draws a round."
            )
    meant = nearest(name, titles)
    likely = records.having(meant) if meant else records.without("documents", "round").matched
    path = (likely or records.matched)[0].sheet.path
    raise origin.mistake(
        key,
        f'needs a column "{name}", but {path} has none.\n{suggest(name, titles)}{hint}',
    )


def check_exists(path: Path, key: Key, origin: Origin) -> None:
    if not path.exists():
        raise origin.mistake(
            key,
            f'is "{path}", but there is nothing at {path.absolute()}.\n'
            "Correct the path. A relative one starts from the study's folder, not from config/.",
        )


def _narrowed(records: Records, config: Config, origin: Origin) -> Records:
    """With one column for each target, where the config gives one for each label or coder."""
    matched, coders = records.matched, config.labels.coder_columns
    has_sheets = bool(records.without("documents", "round", "review").matched)
    for name, section in config.targets.items():
        key: Key = ("labels", "coder_columns") if coders else ("targets", name, "columns")
        columns = coders or section.columns or []
        if any(map(records.having, columns)) or (has_sheets and not records.having(name)):
            for column in columns:
                check_column(records, column, key, origin)
        if coders:
            title = config.labels.coder_title
            matched = [stack_coder_columns(each, name, coders, title) for each in matched]
        elif columns:
            matched = [join_label_columns(each, name, columns) for each in matched]
    return replace(records, matched=matched)


def _source(config: Config, origin: Origin, scratch: Path, study: Path) -> Source:
    key, path = ("documents", "path"), study / documents_path(config)
    check_exists(path, key, origin)
    own = [paths.RESULTS, *paths.WRITTEN, paths.CONFIG.parent, paths.ROUNDS, Path(".snakemake")]
    others = [study / each for each in (*own, *origin.files, *named_paths(config, study))]
    documents, labels = config.documents.model_copy(update={"path": str(path)}), config.labels
    is_sheet = path.resolve() in ((study / each).resolve() for each in sheet_paths(config, study))
    encoding = documents.encoding or (labels.encoding if is_sheet else None)
    listing = partial(list_source, documents, scratch, others)
    try:
        source = listing(options=SheetOptions(encoding, documents.worksheet, "documents.worksheet"))
    except SeveralWorksheetsError:
        if not is_sheet:
            raise
        source = listing(options=SheetOptions(encoding, labels.worksheet, "labels.worksheet"))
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


def _sheets(config: Config, origin: Origin, source: Source, study: Path) -> Iterator[MatchedSheet]:
    files = sheet_paths(config, study)
    for path in files:
        check_exists(study / path, ("labels", "path"), origin)
    matcher = Matcher(source.items.ids, are_files=source.has_files)
    table, labels, matched = source.table, config.labels, []
    for path in files:
        role: Role = "round" if path.parent == paths.ROUNDS else "labels"
        id_columns = ["id"] * (role == "round") + [labels.id_column]
        known = [*id_columns, *config.sheet_columns.values(), *config.label_columns]
        own = table if table and (study / path).samefile(table.path) else None
        encoding = labels.encoding or (config.documents.encoding if own else None)
        options = SheetOptions(encoding, labels.worksheet, "labels.worksheet")
        try:
            sheet = (
                replace(own, path=study / path)
                if own and not own.worksheet  # and so there is no other table in the file
                else read_sheet(
                    study / path, known, options if role == "labels" else SheetOptions(encoding)
                )
            )
        except SeveralWorksheetsError:
            if not own:
                raise
            sheet = read_sheet(study / path, known, replace(options, worksheet=own.worksheet))
        if own and own.worksheet == sheet.worksheet:
            table = None
        if role == "round" and is_review(sheet, list(config.targets)):
            role = "review"
        id_column = next(filter(sheet.has, id_columns), id_columns[-1])
        matched.append(match_sheet(sheet, id_column, matcher, role))
    if table:
        id_column = config.documents.id_column
        yield MatchedSheet(table, id_column, table.column(id_column), "documents")
    yield from matched


def _names(
    config: Config, origin: Origin, source: Source, records: Records, by: str | None
) -> Iterator[MatchedSheet]:
    """The columns of the ids. `folder` is made only if it is asked for, and no table has one."""
    asked, pattern = config.estimate, config.documents.name_pattern
    names = [*config.sheet_columns.values(), *asked.by, *asked.regress, asked.cluster, by]
    has_folder = (
        source.has_files
        and FOLDER in re.findall(r"\w+", fold(" ".join(filter(None, names))))
        and not records.without("round", "review").having(FOLDER)
    )
    if not (pattern or has_folder):
        return
    ids = source.items.ids.to_pylist()
    if pattern and not any(map(re.compile(pattern).search, ids)):
        raise origin.mistake(
            ("documents", "name_pattern"),
            f"fits none of the ids, which are like {listed(ids)}.\nCorrect the pattern.",
        )
    columns = name_columns(documents_path(config), ids, pattern, has_folder=has_folder)
    for name, section in config.targets.items():
        if section.class_names and columns.sheet.has(name) and section.kind != "multilabel":
            columns = only_classes(columns, name, section.class_names)
    yield columns
