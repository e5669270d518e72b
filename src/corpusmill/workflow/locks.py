"""Keeps two runs out of one study. The locks die with their processes, however those end."""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from corpusmill import paths
from corpusmill.errors import UserError

_SECONDS_TO_END = 5


def open_lock(path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_CREAT | os.O_RDWR, 0o666)


def hold_study() -> None:
    try:
        fcntl.flock(open_lock(paths.LOCK), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(
            f"Another run is at work in {Path.cwd()}.\nWait for it to end, or stop it."
        ) from None
    except OSError:
        return  # some cluster file systems have no locks
    _wait_for_jobs()


def _wait_for_jobs() -> None:
    """A killed run's jobs would write results of its settings. Those on a cluster live on."""
    with os.fdopen(open_lock(paths.JOBS_LOCK)) as jobs:
        for _ in range(_SECONDS_TO_END * 20):
            with suppress(BlockingIOError):
                return fcntl.flock(jobs, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.05)
    raise UserError(
        f"Jobs of an earlier run are still at work in {Path.cwd()}.\n"
        "Wait for them to end, or cancel them, as with scancel on SLURM."
    )


def announce_job(study: Path) -> None:
    if (study / paths.WORK).is_dir():
        with suppress(OSError):
            fcntl.flock(open_lock(study / paths.JOBS_LOCK), fcntl.LOCK_SH)
