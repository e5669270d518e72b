"""A saved model, ready for new documents."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.corpus.language import language_name, main_languages
from corpusmill.corpus.sources import is_table_of
from corpusmill.errors import UserError, listed
from corpusmill.features.extraction import BlockSettings
from corpusmill.features.readings import as_skipped, join_readings
from corpusmill.models.saved.file import read_model
from corpusmill.paths import PathLike
from corpusmill.prediction.batches import IN_PAGES, Job, apply_model
from corpusmill.prediction.sources import join_sources, read_cells
from corpusmill.progress import on_terminal
from corpusmill.terminal import check_cores

if TYPE_CHECKING:
    from pandas import DataFrame

# Up to this share, documents in another language may be slips of the detector.
_FEW_FOREIGN = 0.02


class Model:
    """What `corpusmill.load_model` gives."""

    def __init__(self, path: Path, code: Sequence[Path] = ()) -> None:
        self.path, self._code = path.absolute(), [each.absolute() for each in code]
        self._saved = read_model(path)
        extraction = self._saved.inputs.extraction
        for each in extraction.blocks:
            each.block.check(each.typed())
        blocks = [
            BlockSettings.of(
                each.block, each.block.with_code(each.typed(), self._code), each.passages
            )
            for each in extraction.blocks
        ]
        self._extraction = replace(extraction, blocks=blocks)

    def __repr__(self) -> str:
        return f"<corpusmill model: {self._saved.name}, for {self.target}>"

    @property
    def target(self) -> str:
        return self._saved.target.name

    @property
    def classes(self) -> list[str]:
        """The target's classes. A number has none."""
        return list(self._saved.target.classes)

    def predict(
        self,
        documents: str | Path | Iterable[str | Path],
        *,
        sheet: PathLike | None = None,
        edges: PathLike | None = None,
        cores: int | None = None,
        id_column: str | None = None,
        text_column: str | None = None,
    ) -> "DataFrame":
        """A row for each document, in the order given, as `corpusmill predict` writes it.

        A string is a text or a page, whose id is its position. A `Path` is a file, a folder, an
        archive or a table of texts. The other arguments are the command's options.
        """
        sources = _as_sources(documents)
        sheet, edges = _as_file("sheet", sheet), _as_file("edges", edges)
        notes: list[str] = []
        if all(isinstance(each, str) and os.path.lexists(each) for each in sources):
            notes.append("A string is predicted as a text. To read the file, give Path(NAME).")
        table = self.predict_table(
            *(sources, sheet, edges, check_cores(cores)),
            tell=notes.append,
            columns=(id_column, text_column),
        )
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return table.to_pandas()

    @on_terminal("predict")
    def predict_table(
        self,
        sources: Sequence[str | Path],
        sheet: Path | None,
        edges: Path | None,
        cores: int | None,
        *,
        tell: Callable[[str], None],
        columns: tuple[str | None, str | None] = (None, None),
        not_documents: Sequence[Path] = (),
        check_files: Callable[[Iterable[Path]], None] = lambda _: None,
    ) -> pa.Table:
        """`tell` takes each note for the user. `check_files` sees every file before it is read.

        `columns` are those of the ids and the texts, where they are not the study's.
        """
        saved, parsing = self._saved, self._extraction.parsing
        if edges and not saved.around:
            raise UserError(f"{self.path} comes from a study with no network.\nLeave out --edges.")
        if saved.around and not edges:
            hint = " For the links in the pages, add --edges links." * parsing.reads_links
            tell(f"No --edges were given, so these predictions use the text alone.{hint}")
        given = zip(("id_column", "text_column"), columns, strict=True)
        documents = saved.inputs.documents.model_copy(update={k: name for k, name in given if name})
        inputs = replace(saved.inputs, documents=documents)
        parsing = replace(parsing, reads_links=edges == IN_PAGES, text_field=documents.text_column)
        files = [each for each in sources if isinstance(each, Path)]
        own = [self.path, *self._code, *filter(None, (sheet, edges))]
        check_files([*own, *files])
        with TemporaryDirectory() as scratch:
            source = join_sources(sources, inputs, Path(scratch), [*own, *not_documents])
            check_files(map(Path, source.items.paths))
            sheets = [sheet] if sheet else [each for each in files if is_table_of(each, documents)]
            entries, cells = read_cells(inputs, sheets, source, tell)
            job = Job(saved, self.path, replace(self._extraction, parsing=parsing), cores, tell)
            predicted = apply_model(job, entries, cells, edges)
        readings = join_readings([predicted.readings, as_skipped(source.skipped)])
        _tell_of_the_unread(readings.sort(by="id"), tell)
        _tell_of_languages(readings, inputs.languages, tell)
        return _with_statuses(predicted.table, readings)


def _as_sources(documents: Any) -> list[str | Path]:
    # Going through either would give its names, and not its texts.
    if isinstance(documents, Mapping) or getattr(documents, "ndim", 1) > 1:
        raise UserError(
            f"The documents are a {type(documents).__name__}, which holds more than texts.\n"
            'Give the texts alone, as in table["text"], or the Path of a table with ids.'
        )
    given = [documents] if isinstance(documents, str | os.PathLike) else documents
    return [_as_source(each, place) for place, each in enumerate(given)]


def _as_file(name: str, given: Any) -> Path | None:
    if given is not None and not isinstance(given, str | os.PathLike):
        raise UserError(f"{name} is a {type(given).__name__}.\nSave it, and give the file's path.")
    return Path(given) if given else None


def _as_source(given: Any, place: int) -> str | Path:
    if isinstance(given, os.PathLike):
        return Path(given)
    if not isinstance(given, str):
        raise UserError(
            f"Document {place} is {given!r:.40}, which is neither a string nor a Path.\n"
            'For a missing text give "", as fillna("") does.'
        )
    return given


def _with_statuses(predictions: pa.Table, readings: Column) -> pa.Table:
    ids = readings.field("id")
    rows = predictions.take(pc.index_in(ids, predictions["id"].combine_chunks()))
    return rows.set_column(0, "id", ids).add_column(1, "status", readings.field("status"))


def _tell_of_the_unread(readings: Column, tell: Callable[[str], None]) -> None:
    for status, verb in (
        ("failed", "Could not read"),
        ("skipped", "Skipped"),
        ("empty", "Predicted without any text"),
    ):
        if len(own := readings.filter(pc.equal(readings.field("status"), status))):
            such = listed(f"{each['id']} ({each['detail']})" for each in own.to_pylist())
            tell(f"{verb} {len(own):,} of {len(readings):,}: {such}.")
    noted = readings.filter(pc.equal(readings.field("status"), "ok"))
    for note in noted.field("detail").drop_null().unique().to_pylist():
        ids = noted.filter(pc.equal(noted.field("detail"), note)).field("id").to_pylist()
        tell(f"{listed(ids)}: {note}.")


def _tell_of_languages(readings: Column, known: list[str], tell: Callable[[str], None]) -> None:
    clear = readings.filter(readings.field("language").is_valid())
    others = clear.filter(
        pc.invert(pc.is_in(clear.field("language"), pa.array(known, pa.string())))
    )
    if known and len(others) > _FEW_FOREIGN * len(clear):
        found = main_languages(others.field("language").to_pylist())
        tell(
            f"The model learned from {listed(map(language_name, known))}, and its scores say "
            f"nothing about documents in {listed(map(language_name, found))}: "
            f"{listed(others.field('id').to_pylist())}, of {len(clear):,} checked."
        )
