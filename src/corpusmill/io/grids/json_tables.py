"""Tables in JSON: an array or lines of objects, nested in any way, or a data frame's columns."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corpusmill.errors import UserError
from corpusmill.io.grids.grid import ROW_NAMES, Grid, Rows, as_text

# An object with more members than this is no wrapper around a table.
_MOST_WRAPPED = 5
_MOST_COLUMNS = 2000


def parse_json(text: str, as_decimal: Callable[[str], object] = str) -> Any:
    """Several values in a row, as in JSON Lines, are given as a list."""
    decoder, values, at = json.JSONDecoder(parse_float=as_decimal, strict=False), [], 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        value, at = decoder.raw_decode(text, at)
        values.append(value)
    return values[0] if len(values) == 1 else values


def json_grids(path: Path, content: bytes) -> list[Grid]:
    try:
        grids = [record_grid(each.__iter__) for each in _tables(parse_json(content.decode()))]
    except json.JSONDecodeError as error:
        raise UserError(
            f"{path}, line {error.lineno} is not valid JSON ({error.msg}).\n"
            "Correct it, or export the file again."
        ) from None
    except RecursionError:
        raise UserError(f"{path} is nested too deeply to be a table.\nExport it again.") from None
    if not grids:
        raise UserError(
            f"{path} holds no JSON objects that could be rows.\n"
            'Give an array of them, or one on each line, as in {"id": "a", "text": "..."}.'
        )
    return grids


def _tables(value: Any) -> Iterator[Sequence[Mapping[str, Any]]]:
    """Each reading of it as records. The names that the study asks for then pick one."""
    if isinstance(value, list):
        if _are(value, dict):
            yield value
            if all(
                len(each) <= _MOST_WRAPPED for each in value
            ):  # pages of an API's answers, one after another
                for key in value[0]:
                    pages = [each.get(key) for each in value]
                    if _are(pages, list) and _are(rows := [x for own in pages for x in own], dict):
                        yield rows
        elif _are(value, list):
            yield [dict(zip(map(as_text, value[0]), row, strict=False)) for row in value[1:]]
    elif isinstance(value, dict):
        yield from _tables_in_object(value)


def _tables_in_object(value: dict[str, Any]) -> Iterator[Sequence[Mapping[str, Any]]]:
    members = list(value.values())
    if isinstance(value.get("columns"), list) and _are(value.get("data"), list):
        rows = (
            dict(zip(map(as_text, value["columns"]), row, strict=False)) for row in value["data"]
        )
        yield _keyed(value.get("index") or range(len(value["data"])), rows)
        return
    if _are(members, list) and len(set(map(len, members))) == 1 and not _are(members[0], dict):
        yield [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
        return
    if _are(
        members, dict
    ):  # an object for each row, or for each column, as pandas writes by default
        yield _keyed(value, members)
        if len(members) <= _MOST_COLUMNS:
            yield _keyed(
                members[0], ({x: own.get(key) for x, own in value.items()} for key in members[0])
            )
        if len(members) > _MOST_WRAPPED:
            return
    for member in members:
        if isinstance(member, dict) or _are(member, dict):
            yield from _tables(member)
    yield [value]
    if not any(isinstance(each, dict | list) for each in members):  # such as a label by each name
        yield _keyed(value, ({"value": each} for each in members))


def _keyed(keys: Iterable[Any], rows: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Each row after its key. Keys that only count the rows are no ids."""
    keys = list(map(as_text, keys))
    title = ROW_NAMES if keys == list(map(str, range(len(keys)))) else "id"
    return [{title: key, **row} for key, row in zip(keys, rows, strict=False)]


def _are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(x, kind) for x in values)


def record_grid(records: Callable[[], Iterator[Mapping[str, Any]]]) -> Grid:
    """What is nested gets a dotted name, such as user.name. Through a list, it is a list."""

    @cache
    def names(most: int | None) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(map(_flat, islice(records(), most)))))

    def rows(most: int | None) -> Rows:
        yield (titles := names(most))
        for record in map(_flat, islice(records(), most)):
            yield [as_text(record.get(title)) for title in titles]

    return Grid(partial(rows, None), glance=partial(rows, 1000), has_header_first=True)


def _flat(record: Mapping[str, Any]) -> Mapping[str, Any]:
    if {dict, list}.isdisjoint(map(type, record.values())):
        return record
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": each for name, each in _flat(value).items()}
        elif _are(value, dict):
            for name, each in (pair for member in value for pair in _flat(member).items()):
                flat.setdefault(f"{key}.{name}", []).append(each)
        else:
            flat[key] = value
    return flat
