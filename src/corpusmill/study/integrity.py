"""Removes cached files that have been damaged, so that the run makes them again."""

import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from corpusmill import paths
from corpusmill.files import read_json, update_json
from corpusmill.study.plan import Plan

_Ledger = dict[str, tuple[int, int, int]]


def note_files(plan: Plan) -> None:
    """Note the files as the jobs left them. Only those that change since need reading again."""
    with suppress(OSError):
        update_json(paths.LEDGER, _states(plan), _Ledger)


def remove_damaged(plan: Plan) -> None:
    noted: _Ledger = {}
    with suppress(OSError, ValueError):
        noted = read_json(paths.LEDGER, _Ledger)
    for name, state in _states(plan).items():
        if noted.get(name) != state and not _is_whole(Path(name)):
            Path(name).unlink()
    note_files(plan)


def _states(plan: Plan) -> _Ledger:
    statuses = {str(path): path.stat() for path in plan.results() if path.is_file()}
    return {
        name: (each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in statuses.items()
    }


def _is_whole(path: Path) -> bool:
    try:
        if path.suffix in (".zip", ""):
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        if path.suffix == ".parquet":
            import pyarrow.parquet as pq

            pq.ParquetFile(path, page_checksum_verification=True).scan_contents()
        if path.suffix == ".json":
            json.loads(path.read_bytes())
    except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False
    return path.stat().st_size > 0
