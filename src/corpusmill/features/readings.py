"""What came of reading each document, as a column of id, status and detail."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.corpus.document import Content
from corpusmill.errors import UserError
from corpusmill.io.formats.registry import READABLE
from corpusmill.io.items import Status

Reading = tuple[str, Status, str | None]
_TYPE = pa.struct([(name, pa.string()) for name in ("id", "status", "detail")])
_KEPT_NOTHING = "no text in what documents.keep selects"


def reading_of(id: str, contents: Sequence[Content], keep: str | None) -> Reading:
    if any(own if isinstance(own, str) else any(map(str.strip, own)) for own in contents):
        return id, "ok", None
    return id, "empty", _KEPT_NOTHING if keep else "no text"


def as_readings(readings: Sequence[Reading]) -> Column:
    return pa.array(readings, _TYPE)


def as_skipped(reasons: Mapping[str, str]) -> Column:
    return as_readings([(id, "skipped", reason) for id, reason in reasons.items()])


def join_readings(parts: Iterable[Column]) -> Column:
    return pa.concat_arrays([as_readings([]), *parts])


def check_readable(readings: Column) -> None:
    tried = readings.filter(pc.not_equal(readings.field("status"), "skipped"))
    if not len(tried):
        raise UserError(f"None of the files is {READABLE}.\nCheck documents.path.")
    if tried.field("detail").unique().to_pylist() == [_KEPT_NOTHING]:
        raise UserError(
            "documents.keep finds no text in any document.\n"
            "Correct the selector, and try it with `corpusmill preview`."
        )
    failed = tried.filter(pc.equal(tried.field("status"), "failed"))
    if len(failed) > len(tried) / 2:
        first = failed.sort(by="id")[0]
        raise UserError(
            f"{len(failed):,} of {len(tried):,} documents could not be read. The first is "
            f"{first['id']}: {first['detail']}.\nMend that cause, and run again."
        )
