"""Applies a saved model to new documents."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.commands.applying import IN_PAGES, apply_model
from corpusmill.commands.output_file import check_output, is_own, write_output
from corpusmill.corpus.columns import SheetCells, read_column, read_urls
from corpusmill.corpus.combining import combine
from corpusmill.corpus.formats.registry import READABLE
from corpusmill.corpus.records import match_records
from corpusmill.corpus.shards import Entry
from corpusmill.corpus.sheet_files import is_table
from corpusmill.corpus.sheets import read_sheet
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import UserError, listed
from corpusmill.features.extraction import BlockSettings, Extraction
from corpusmill.features.readings import as_skipped, join_readings
from corpusmill.models.saved.file import read_model
from corpusmill.models.saved.model import Inputs
from corpusmill.tables import print_csv
from corpusmill.terminal import printable, read_cores


def main(
    model: Path,
    sources: list[Path],
    output: Path | None,
    code: list[Path],
    sheet: Path | None,
    edges: Path | None,
    cores: str | None,
) -> None:
    limit, saved = read_cores(cores), read_model(model)
    extraction = _with_code(saved.inputs.extraction, code)
    for settings in extraction.blocks:
        settings.block.check(settings.typed())
    others = [path for path in (sheet, edges) if path]
    if output:
        check_output(output, model, [*sources, *code, *others])
    if edges and not saved.around:
        raise UserError(f"{model} comes from a study with no network.\nLeave out --edges.")
    if saved.around and not edges:
        hint = " For the links in the pages, add --edges links." * extraction.parsing.reads_links
        print(
            f"No --edges were given, so these predictions use the text alone.{hint}",
            file=sys.stderr,
        )
    extraction = replace(
        extraction, parsing=replace(extraction.parsing, reads_links=edges == IN_PAGES)
    )
    with TemporaryDirectory() as scratch:
        earlier = [output] if output and is_own(output) else []
        source = _joined(sources, saved.inputs, Path(scratch), [model, *code, *others, *earlier])
        if output and output.exists():
            check_output(output, model, (Path(item.path) for item in source.items if item.path))
        sheets = [sheet] if sheet else list(filter(is_table, sources))
        entries, cells = _read_sheets(saved.inputs, sheets, source)
        predicted = apply_model(saved, model, entries, extraction, cells, edges, limit)
    readings = join_readings([predicted.readings, as_skipped(source.skipped)]).sort(by="id")
    table = _with_statuses(predicted.table, readings)
    if output:
        write_output(output, table)
    else:
        print_csv(table, sys.stdout)
    _tell_of_the_unread(readings)


def _with_code(extraction: Extraction, code: Sequence[Path]) -> Extraction:
    blocks = [
        BlockSettings.of(each.block, each.block.with_code(each.typed(), code))
        for each in extraction.blocks
    ]
    return replace(extraction, blocks=blocks)


def _joined(given: Sequence[Path], inputs: Inputs, scratch: Path, own: Sequence[Path]) -> Source:
    """All sources as one. If two have an id in common, every id says where it is from."""
    for path in given:
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.\nCheck the path.")
    sources = {
        path: list_source(
            inputs.documents.model_copy(update={"path": str(path)}), scratch / str(place), own
        )
        for place, path in enumerate(given)
    }
    ids = Counter(item.id for source in sources.values() for item in source.items)
    if not ids:
        raise UserError(f"There are no documents in {listed(given)}.\nGive {READABLE} files.")
    clash, items = max(ids.values()) > 1, []
    skipped: dict[str, str] = {}
    for path, source in sources.items():
        is_one_file = [item.path for item in source.items] == [path.name]
        prefix = f"{path.parent if is_one_file else path}/" if clash else ""
        for item in source.items:
            file = (
                str((source.root / (item.path or "")).absolute())
                if item.path or item.span
                else None
            )
            items.append(item._replace(id=prefix + item.id, path=file))
        skipped |= {prefix + id: reason for id, reason in source.skipped.items()}
    return Source(Path(), items, skipped)


def _read_sheets(
    inputs: Inputs, files: Sequence[Path], source: Source
) -> tuple[list[Entry], SheetCells]:
    entries = [Entry(item.id, (item,)) for item in source.items]
    needed, combine_by = (
        [*inputs.columns, *filter(None, [inputs.url_column])],
        inputs.documents.combine_by,
    )
    if not inputs.sheets or not (needed or combine_by):
        return entries, SheetCells()
    sheets = [read_sheet(path, [inputs.sheets.id_column, *needed]) for path in files]
    if absent := [name for name in needed if not any(each.has(name) for each in sheets)]:
        raise UserError(
            f"The model needs the sheet columns {listed(absent, 20)} for the new documents.\n"
            f"Give a sheet of them, with a column {inputs.sheets.id_column}, as --sheet FILE."
        )
    records = match_records(sheets, inputs.sheets, [entry.id for entry in entries], are_files=True)
    if combine_by and records.cells(combine_by):
        entries, records = combine(source.items, records, combine_by)
    elif combine_by:
        print(f"No --sheet gives {combine_by}, so each document is taken alone.", file=sys.stderr)
    columns = {name: read_column(name, records, kind) for name, kind in inputs.columns.items()}
    return entries, SheetCells(
        columns, read_urls(inputs.url_column, records) if inputs.url_column else None
    )


def _with_statuses(predictions: pa.Table, readings: Column) -> pa.Table:
    ids = readings.field("id")
    rows = predictions.take(pc.index_in(ids, predictions["id"].combine_chunks()))
    return rows.set_column(0, "id", ids).add_column(1, "status", readings.field("status"))


def _tell_of_the_unread(readings: Column) -> None:
    for status, verb in (("failed", "Could not read"), ("skipped", "Skipped")):
        if len(own := readings.filter(pc.equal(readings.field("status"), status))):
            such = listed(f"{each['id']} ({each['detail']})" for each in own.to_pylist())
            print(printable(f"{verb} {len(own):,} of {len(readings):,}: {such}."), file=sys.stderr)
