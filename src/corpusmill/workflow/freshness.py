"""Decides from content which outputs are current, and leaves Snakemake to make the rest.

Each output has a key: a hash of the keys of its job's inputs, back to the content of what start-up
wrote. The ledger notes the key before the job runs, and the output's digest after. Snakemake goes
by existence and file times, so an output with another key is put out of its sight, and the times of
the others are put in order.
"""

import hashlib
import json
import os
import shutil
import time
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpusmill import paths
from corpusmill.io.files import DAMAGE, recall_json, remove_file, update_json
from corpusmill.io.hashes import Hashes, checksum_paths, hash_paths
from corpusmill.workflow.code import script_hash
from corpusmill.workflow.dag import Job


@dataclass(frozen=True)
class _Ledger:
    # The key of what is at each path, or of what a job is about to put there.
    keys: dict[str, str] = field(default_factory=dict)
    # The digest of what was made under each key.
    digests: dict[str, str] = field(default_factory=dict)
    hashes: Hashes = field(default_factory=dict)
    # Each log, and whether the study still has its job.
    logs: dict[str, bool] = field(default_factory=dict)


def keep_only_current(jobs: Sequence[Job], other_logs: Sequence[str]) -> None:
    """What is outdated is only set aside, so that a dry run costs a later run nothing."""
    before = _read_ledger()
    hashes = hash_paths(sorted(_sources(jobs)), before.hashes)
    logs = dict.fromkeys(before.logs, False) | dict.fromkeys(
        [*other_logs, *(log for job in jobs for log in job.logs)], True
    )
    ledger = replace(before, keys=_keys(jobs, hashes), logs=logs)
    if ledger.keys != before.keys:
        _set_aside(before.keys, ledger.keys)
        update_json(paths.LEDGER, ledger)
    _bring_back(ledger.keys)
    hashes |= checksum_paths(ledger.keys, before.hashes)
    digests, lost = dict(before.digests), set[str]()
    for job in jobs:
        is_current = lost.isdisjoint(job.inputs) and all(
            _is_sound(output, digests.get(ledger.keys[output]), hashes, before.hashes)
            for output in job.outputs
        )
        for output in job.outputs:
            if is_current:
                digests[ledger.keys[output]] = hashes[output][2]
            else:
                lost.add(output)
                digests.pop(ledger.keys[output], None)
                Path(output).unlink(missing_ok=True)
    if (ledger := replace(ledger, digests=digests, hashes=hashes)) != before:
        update_json(paths.LEDGER, ledger)


def note_outputs() -> None:
    """Note the digests of what the jobs have made."""
    ledger = _read_ledger()
    hashes = hash_paths(ledger.hashes.keys() - ledger.keys.keys(), ledger.hashes)
    hashes |= checksum_paths(ledger.keys, ledger.hashes)
    new = {key: hashes[path][2] for path, key in ledger.keys.items() if path in hashes}
    update_json(paths.LEDGER, replace(ledger, digests=new | ledger.digests, hashes=hashes))


def remove_outdated() -> None:
    """Once a run is under way, give up what was set aside, and the logs of jobs that are gone."""
    ledger = _read_ledger()
    shutil.rmtree(paths.OUTDATED, ignore_errors=True)
    for log in (log for log, is_wanted in ledger.logs.items() if not is_wanted):
        remove_file(Path(log), paths.LOGS)
    logs = {log: True for log, is_wanted in ledger.logs.items() if is_wanted}
    digests = {key: ledger.digests[key] for key in ledger.keys.values() if key in ledger.digests}
    update_json(paths.LEDGER, replace(ledger, digests=digests, logs=logs))


def _read_ledger() -> _Ledger:
    return recall_json(paths.LEDGER, _Ledger) or _Ledger()


def _keys(jobs: Sequence[Job], sources: Hashes) -> dict[str, str]:
    keys: dict[str, str] = {}
    for job in jobs:
        inputs = (keys.get(each) or sources[each][2] for each in job.inputs)
        made_from = _hash(script_hash(job.step.script), *inputs)
        keys |= {output: _hash(made_from, output) for output in job.outputs}
    return keys


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _set_aside(noted: dict[str, str], wanted: dict[str, str]) -> None:
    paths.OUTDATED.mkdir(exist_ok=True)
    for name in noted.keys() | wanted.keys():
        if noted.get(name) != wanted.get(name):
            if name in noted and Path(name).is_file():
                Path(name).replace(paths.OUTDATED / noted[name])
            remove_file(Path(name), paths.WORK)


def _bring_back(wanted: dict[str, str]) -> None:
    aside = {path.name for path in paths.OUTDATED.glob("*")}
    for name, key in wanted.items():
        if key in aside:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            (paths.OUTDATED / key).replace(name)


def _is_sound(output: str, noted: str | None, hashes: Hashes, known: Hashes) -> bool:
    """Whether it is as its job left it. Any watched files' hashes are added to `hashes`."""
    if output not in hashes or not (hashes[output][2] == noted if noted else _is_whole(output)):
        return False
    watched = json.loads(Path(output).read_bytes()) if output.endswith(paths.WATCHED) else {}
    hashes |= hash_paths(watched.keys() - hashes.keys(), known)
    return all(hashes.get(name, (0, 0, ""))[2] == digest for name, digest in watched.items())


def _is_whole(name: str) -> bool:
    """Whether a file with no noted digest passes its format's own checks. Plain text has none."""
    suffix = Path(name).suffix
    try:
        if suffix in (".zip", ""):
            with zipfile.ZipFile(name) as archive:
                return archive.testzip() is None
        if suffix == ".parquet":
            import pyarrow.parquet as pq

            pq.ParquetFile(name, page_checksum_verification=True).scan_contents()
        if suffix == ".json":
            json.loads(Path(name).read_bytes())
    except DAMAGE:
        return False
    return suffix in (".parquet", ".json")


def order_times(jobs: Sequence[Job]) -> None:
    """Snakemake redoes an output that is older than an input, and rejects a future time."""

    def time_of(name: str, earliest: int = 0) -> int:
        if not earliest <= Path(name).stat().st_mtime_ns <= time.time_ns():
            os.utime(name)
        return Path(name).stat().st_mtime_ns

    times = {name: time_of(name) for name in _sources(jobs)}
    for job in jobs:
        if all(map(os.path.exists, job.outputs)):
            newest = max(times[each] for each in job.inputs)
            times |= {output: time_of(output, newest) for output in job.outputs}


def _sources(jobs: Sequence[Job]) -> set[str]:
    """The inputs that start-up writes."""
    made = {output for job in jobs for output in job.outputs}
    return {each for job in jobs for each in job.inputs} - made
