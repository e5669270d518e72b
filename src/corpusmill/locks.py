"""Keeps two runs out of one study. The locks die with their processes, however those end."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from corpusmill import paths
from corpusmill.errors import UserError


def _opened(path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return os.open(path, os.O_CREAT | os.O_RDWR, 0o666)


def hold_study() -> None:
    try:
        fcntl.flock(_opened(paths.LOCK), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(
            f"Another run is at work in {Path.cwd()}.\nWait for it to end, or stop it."
        ) from None
    except OSError:
        return  # some cluster file systems have no locks
    # The jobs of a killed run may live on, and would write results of its settings.
    jobs = _opened(paths.JOBS_LOCK)
    fcntl.flock(jobs, fcntl.LOCK_EX)
    os.close(jobs)


def announce_job() -> None:
    if paths.WORK.is_dir():
        with suppress(OSError):
            fcntl.flock(_opened(paths.JOBS_LOCK), fcntl.LOCK_SH)
