"""The files of a round: its sheet, with a blank cell for each target, and its coding pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill import paths
from corpusmill.coding.page import Assignment, render_page
from corpusmill.coding.questions import Question, question_for
from corpusmill.coding.views import packed_view
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.rounds import GIVEN, NOTE, PREDICTED, PROBABILITY, SAMPLING
from corpusmill.errors import UserError
from corpusmill.io.files import partial_name, write_text
from corpusmill.io.sheets import fold
from corpusmill.io.tables import write_csv
from corpusmill.study_config.model import Config
from corpusmill.targets.coders import as_text
from corpusmill.targets.target import TargetLabels
from corpusmill.workflow.pool import Pool

# Each document's cells, by its id.
Rows = dict[str, dict[str, Any]]

# Excel's limit for a cell is 32,767 units of UTF-16, and `disarm` may add one.
_LONGEST_CELL = 32_765
# The bytes of one coding page that saved style sheets and pictures may take.
_ROOM_FOR_RESOURCES = 10_000_000


def check_titles(config: Config, origin: Origin) -> None:
    if not config.targets:
        raise origin.mistake(
            ("targets",),
            "is missing, so there is nothing to label.\n"
            "Add one with its classes, as in targets: {topic: {classes: [economy, health, "
            "other]}}.",
        )
    taken = (SAMPLING, PROBABILITY, NOTE, "text", fold(config.labels.coder_title))
    for name in (name for name in config.targets if fold(name) in taken):
        raise origin.mistake(
            ("targets", name), "has the name of another column of a round's sheet.\nRename it."
        )


def round_rows(
    ids: list[str], pool: Pool, probabilities: Mapping[str, float] | None, *, is_review: bool
) -> Rows:
    """Without `probabilities` the rows are chosen. Only a review shows predictions."""
    blank, config = [""] * len(ids), pool.config
    # A sheet names a combined document by one of its parts.
    columns: dict[str, list[Any]] = {"id": [pool.reader.entries[id].items[0].id for id in ids]}
    for labels in pool.labels:
        columns[labels.target.name] = blank
        columns |= _under_review(ids, labels, pool) if is_review else {}
    # What the study needs to know of a labelled document, and does not know of these.
    for name in _split_columns(config):
        known = pool.corpus.records.by_document(
            name, lambda cells: [each or None for each in cells.values]
        )
        columns |= {} if known.keys() >= set(ids) else {name: [known.get(id, "") for id in ids]}
    if config.labels.coder_column and not is_review:
        columns[config.labels.coder_column] = blank
    columns[SAMPLING] = ["random" if probabilities else "chosen"] * len(ids)
    columns[PROBABILITY] = [f"{probabilities[id]:.9g}" for id in ids] if probabilities else blank
    return {id: {name: own[row] for name, own in columns.items()} for row, id in enumerate(ids)}


def write_round(path: Path, rows: Rows, shares: Mapping[str, list[str]], pool: Pool) -> list[Path]:
    """Gives the coding pages. `shares` has each coder's documents, and one alone may be ""."""
    texts = dict(zip(rows, pool.reader.texts(list(rows)), strict=True))
    title = pool.config.labels.coder_title
    dealt = {
        coder: {id: rows[id] | ({title: coder} if coder else {}) for id in ids}
        for coder, ids in shares.items()
    }
    sheet = [
        row | {"text": _fitted(texts[id])} for own in dealt.values() for id, row in own.items()
    ]
    pages = dict(_pages(path, dealt, texts, pool))
    _write_new(path, pa.Table.from_pylist(sheet), pages)
    return list(pages)


def _split_columns(config: Config) -> list[str]:
    split = config.split
    return list(filter(None, (split.group_column, split.fold_column, split.time_column)))


def _under_review(ids: list[str], labels: TargetLabels, pool: Pool) -> dict[str, list[Any]]:
    """The label that was given, and the model's.

    A tie has what each coder gave instead, and no guess, since its document may be tested on.
    """
    name, ties = labels.target.name, set(labels.coded.ties)
    given = labels.target.type.as_labels(labels.truth(ids)).to_pylist()
    guesses = {}
    if doubted := [id for id in ids if id not in pool.tied]:
        places = pc.index_in(pa.array(doubted), pool.predictions["id"].combine_chunks())
        found = pool.predictions[f"{name}_predicted"].take(places).to_pylist()
        guesses = dict(zip(doubted, found, strict=True))
    return {
        name + GIVEN: [
            as_text(labels.target.type, labels.coded.codings[id]) if id in ties else _cell(label)
            for id, label in zip(ids, given, strict=True)
        ],
        name + PREDICTED: [_cell(guesses.get(id)) for id in ids],
    }


def _cell(label: str | float | None) -> str:
    return f"{label:.10g}" if isinstance(label, float) else label or ""


def _pages(
    path: Path, dealt: Mapping[str, Rows], texts: Mapping[str, str], pool: Pool
) -> Iterator[tuple[Path, str]]:
    config, room = pool.config, _ROOM_FOR_RESOURCES // max(map(len, dealt.values()))
    views = {
        id: packed_view(
            pool.reader.entries[id], pool.corpus.source.root, text, room, pool.reader.parsing
        )
        for id, text in texts.items()
    }
    mark = "," if config.labels.decimal == "comma" else "."
    for coder, name in paths.file_names(dealt).items():
        rows, stem = dealt[coder], f"{path.stem}-{name}" if coder else path.stem
        assignments = [
            Assignment(row, _known(id, row, pool.labels), views[id]) for id, row in rows.items()
        ]
        questions = [
            question_for(each.target, config.targets[each.target.name].codebook)
            for each in pool.labels
        ]
        questions += [
            Question(column, "text", is_needed=False)
            for column in _split_columns(config)
            if column in assignments[0].cells
        ]
        title = f"Round {int(path.stem)}" + f", {coder}" * bool(coder)
        # The saved sheet must not take the place of the round's own.
        saved_name = f"{stem}.csv" if coder else f"{stem}-coded.csv"
        yield (
            path.with_name(f"{stem}.html"),
            render_page(title, saved_name, questions, assignments, mark),
        )


def _known(id: str, row: Mapping[str, Any], targets: Sequence[TargetLabels]) -> list[str]:
    """The targets that the document has a label for already, unless it is under review."""
    names = (each.target.name for each in targets if id in each.values)
    return [name for name in names if not row.get(name + PREDICTED)]


def _write_new(path: Path, sheet: pa.Table, pages: Mapping[Path, str]) -> None:
    """The files appear whole, and the sheet never in place of another."""
    with ExitStack() as stack:
        for file in (path, *pages):
            stack.callback(partial_name(file).unlink, missing_ok=True)
        write_csv(partial_name(path), sheet)
        for file, page in pages.items():
            write_text(partial_name(file), page)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise UserError(
                f"{path} has just been written by another command.\nTry again."
            ) from None
        for file in (path, *pages):
            partial_name(file).replace(file)


def _fitted(text: str) -> str:
    units = text[: _LONGEST_CELL + 1].encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"
