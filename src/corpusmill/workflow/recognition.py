"""Tells corpusmill's files in a results/ folder that has no manifest, as version 0.1 left it."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.io.files import file_digest, recall_json
from corpusmill.paths import file_names
from corpusmill.workflow.dag import record_of


def has_provenance() -> bool:
    return "corpusmill" in _provenance().get("versions", ())


def _provenance() -> dict[str, dict[str, Any]]:
    return recall_json(paths.published(paths.PROVENANCE), dict[str, dict[str, Any]]) or {}


def recognise_results() -> dict[Path, list[str]]:
    """Its files, each with its digest if it can be shown to be unchanged, and else with none."""
    owned: dict[Path, list[str]] = {}
    if has_provenance():
        named = map(paths.published, _results_of(_provenance().get("config", {})))
        owned = {path: [] for path in (*named, *_tables()) if path.is_file()}
    targets = [folder.name for folder in paths.published(paths.TARGETS).glob("*")]
    per_target = (path for each in targets for path in paths.of_target(each))
    for output in map(paths.published, (*paths.OF_STUDY, *per_target, paths.FIGURES, paths.TABLES)):
        owned |= _recorded(output)
    return owned | {path: [file_digest(path)] for path in _figures()} | _offered(owned)


def _results_of(config: dict[str, Any]) -> list[Path]:
    targets = file_names(config.get("targets", ())).values()
    lacked = [paths.PASSAGES, paths.TOPICS] + [paths.EDGES] * (not config.get("network"))
    lacked += [paths.CLUSTERS] * bool(targets and not config.get("clustering"))
    per_target = (path for each in targets for path in paths.of_target(each))
    return [path for path in (*paths.OF_STUDY, *per_target) if path not in lacked]


def _recorded(output: Path) -> dict[Path, list[str]]:
    """An output's files, if Snakemake's record shows that one of corpusmill's jobs wrote them."""
    record = recall_json(record_of(str(output)), dict[str, Any]) or {}
    if "launch.py" not in (record.get("shellcmd") or "") or not record.get("endtime"):
        return {}
    if output.is_file():
        return {output: [file_digest(output)] * (output.stat().st_mtime == record["endtime"])}
    start, end = record["starttime"], record["endtime"]
    files = filter(Path.is_file, output.glob("*"))
    return {path: [file_digest(path)] for path in files if start <= path.stat().st_mtime <= end}


def _figures() -> Iterator[Path]:
    """The figures that the report holds, byte for byte."""
    with suppress(OSError):
        report = paths.published(paths.REPORT).read_bytes() if has_provenance() else b""
        for path in paths.published(paths.FIGURES).glob("*.svg"):
            if b',%s"' % base64.b64encode(path.read_bytes()) in report:
                yield path


def _tables() -> Iterator[Path]:
    for path in filter(Path.is_file, paths.published(paths.TABLES).glob("*.tex")):
        caption, _, rest = path.read_bytes().partition(b"\n")
        twin = path.with_suffix(".csv")
        if caption.startswith(b"% ") and rest.startswith(b"\\begin{tabular}") and twin.is_file():
            yield from (path, twin)


def _offered(owned: dict[Path, list[str]]) -> dict[Path, list[str]]:
    """The sheets for typing into, of which the start of each digest was noted."""
    return {
        path: [whole if (whole := file_digest(path)).startswith(start) else start]
        for note in paths.WORK.glob("targets/*/offered.json")
        for path, start in (recall_json(note, dict[Path, str]) or {}).items()
        if path in owned
    }
