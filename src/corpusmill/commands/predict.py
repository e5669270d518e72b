"""Applies a saved model to new documents."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.config.sections import Documents, LabelSheets
from corpusmill.corpus.columns import SheetColumn, read_column
from corpusmill.corpus.records import match_records
from corpusmill.corpus.shards import Entry, batches, hash_files
from corpusmill.corpus.sheet_files import is_table
from corpusmill.corpus.sheets import read_sheet
from corpusmill.corpus.sources import Source, list_source
from corpusmill.errors import UserError, listed
from corpusmill.evaluate.gathering import predict_new
from corpusmill.features.columns import with_columns
from corpusmill.features.extraction import Extraction, extract
from corpusmill.models.saved import Inputs, SavedModel, read_model
from corpusmill.tables import print_csv, write_csv


def main(
    model: Path, sources: list[Path], output: Path | None, code: list[Path], sheet: Path | None
) -> None:
    saved = read_model(model)
    extraction = _with_code(saved.inputs.extraction, code)
    inputs = [path.resolve() for path in (model, *sources, *code, *filter(None, [sheet]))]
    if output and output.resolve() in inputs:
        raise UserError(f"--output is {output}, which is one of the inputs.\nName another file.")
    listed_sources = _sources(sources, saved.inputs, [path for path in (sheet, output) if path])
    ids = [item.id for source in listed_sources for item in source.items]
    columns = _columns(saved.inputs, [sheet] if sheet else list(filter(is_table, sources)), ids)
    parts = [
        table for source in listed_sources for table in _predict(saved, extraction, source, columns)
    ]
    table = pa.concat_tables(parts, promote_options="default").sort_by("id")
    if output:
        write_csv(output, table)
    else:
        print_csv(table, sys.stdout)


def _with_code(extraction: Extraction, code: Sequence[Path]) -> Extraction:
    """A model names its Python features' file, but only a file that the user gives is run."""
    declared, given = dict(extraction.declared), {path.name: path for path in code}
    needed = {Path(each.code[0]).name for each in declared.values() if each.python}
    for name, feature in extraction.declared.items():
        if feature.python:
            file, function = feature.code
            path = code[0] if len(code) == len(needed) == 1 else given.get(Path(file).name)
            if path is None:
                raise UserError(
                    f"The model's feature {name} is a Python function in {file}, and a model "
                    f"holds no code.\nGive that file with --code {file}"
                )
            declared[name] = feature.model_copy(update={"python": f"{path}:{function}"})
    return replace(extraction, declared=declared)


def _sources(given: Sequence[Path], inputs: Inputs, own: Sequence[Path]) -> list[Source]:
    sources = []
    for path in given:
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.\nCheck the path.")
        settings = Documents(
            path=str(path), id_column=inputs.id_column, text_column=inputs.text_column
        )
        sources.append(list_source(settings, own))
    ids = Counter(item.id for source in sources for item in source.items)
    if not ids:
        raise UserError(
            f"There are no documents in {listed(given)}.\nGive HTML, XML or text files."
        )
    if max(ids.values()) == 1:
        return sources
    # Two sources have an id in common, so every id says where it is from.
    places = [path if path.is_dir() or is_table(path) else path.parent for path in given]
    return [
        Source(
            source.root,
            [replace(item, id=(place / item.id).as_posix()) for item in source.items],
            {(place / id).as_posix(): reason for id, reason in source.skipped.items()},
        )
        for place, source in zip(places, sources, strict=True)
    ]


def _columns(inputs: Inputs, files: Sequence[Path], ids: list[str]) -> dict[str, SheetColumn]:
    if not inputs.columns:
        return {}
    sheets = [read_sheet(path, [inputs.id_column, *inputs.columns]) for path in files]
    if absent := [name for name in inputs.columns if not any(each.has(name) for each in sheets)]:
        raise UserError(
            f"The model needs the sheet columns {listed(absent, 20)} for the new documents.\n"
            f"Give a sheet that has them, and a column {inputs.id_column}, with --sheet FILE."
        )
    settings = LabelSheets(path=list(map(str, files)), id_column=inputs.id_column)
    records = match_records(sheets, settings, ids, are_files=True)
    return {name: read_column(name, records, kind) for name, kind in inputs.columns.items()}


def _predict(
    model: SavedModel, extraction: Extraction, source: Source, columns: dict[str, SheetColumn]
) -> Iterator[pa.Table]:
    entries = [Entry(item.id, (item,)) for item in source.items]
    for batch in batches(entries, hash_files(source.root, source.items, {})):
        extracted = extract(batch, source.root, extraction)
        predicted = predict_new([model], with_columns(extracted.features, columns))
        ids = pa.array([reading.id for reading in extracted.readings], pa.string())
        statuses = pa.array([reading.status for reading in extracted.readings], pa.string())
        rows = predicted.take(pc.index_in(ids, predicted["id"].combine_chunks()))
        yield rows.set_column(0, "id", ids).add_column(1, "status", statuses)
    if source.skipped:
        yield pa.table({"id": list(source.skipped), "status": ["skipped"] * len(source.skipped)})
