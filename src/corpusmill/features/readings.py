"""What came of reading each document, as a column of id, status, detail, encoding and language."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.corpus.document import Content
from corpusmill.corpus.language import main_languages
from corpusmill.corpus.parsing import Parsing
from corpusmill.errors import UserError
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.items import Status

Reading = tuple[str, Status, str | None, str | None, str | None]
_TYPE = pa.struct(
    [(name, pa.string()) for name in ("id", "status", "detail", "encoding", "language")]
)
KEPT_NOTHING = "no text in what documents.keep selects"
DROPPED_ALL = "no text but what documents.drop or drop_pattern leaves out"


def reading_of(
    id: str, contents: Sequence[Content], parsing: Parsing, note: str | None
) -> tuple[str, Status, str | None]:
    if any(own if isinstance(own, str) else any(map(str.strip, own)) for own in contents):
        return id, "ok", note
    drops = parsing.drop or parsing.drop_patterns
    return id, "empty", KEPT_NOTHING if parsing.keep else DROPPED_ALL if drops else "no text"


def as_unread(id: str, status: Status, detail: str) -> Reading:
    return id, status, detail, None, None


def as_readings(readings: Sequence[Reading]) -> Column:
    return pa.array(readings, _TYPE)


def as_skipped(reasons: Mapping[str, str]) -> Column:
    return as_readings([as_unread(id, "skipped", reason) for id, reason in reasons.items()])


def join_readings(parts: Iterable[Column]) -> Column:
    return pa.concat_arrays([as_readings([]), *parts])


def check_readable(readings: Column) -> None:
    tried = readings.filter(pc.not_equal(readings.field("status"), "skipped"))
    if not len(tried):
        raise UserError(f"None of the files is {READABLE}.\nCheck documents.path.")
    if tried.field("detail").unique().to_pylist() == [KEPT_NOTHING]:
        raise UserError(
            "documents.keep finds no text in any document.\n"
            "Correct the selector, and try it with `corpusmill preview`."
        )
    if tried.field("detail").unique().to_pylist() == [DROPPED_ALL]:
        raise UserError(
            "documents.drop or documents.drop_pattern leaves no text in any document.\n"
            "Correct it, and try it with `corpusmill preview`."
        )
    failed = tried.filter(pc.equal(tried.field("status"), "failed"))
    if len(failed) > len(tried) / 2:
        first = failed.sort(by="id")[0]
        raise UserError(
            f"{len(failed):,} of {len(tried):,} documents could not be read. The first is "
            f"{first['id']}: {first['detail']}.\nMend that cause, and run again."
        )


def languages_of(readings: Iterable[Column]) -> list[str]:
    return main_languages(join_readings(readings).field("language").to_pylist())
