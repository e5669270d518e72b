"""What the Snakefile calls before and after the jobs."""

import gc
import os
import shlex
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.config.reading import read_config
from corpusmill.errors import UserError
from corpusmill.example.study import ensure_pages
from corpusmill.files import read_json
from corpusmill.locks import hold_study
from corpusmill.study import warm
from corpusmill.study.integrity import note_files, remove_damaged
from corpusmill.study.layout import lay_out
from corpusmill.study.leftovers import remove_leftovers
from corpusmill.study.plan import Plan
from corpusmill.study.survey import survey
from corpusmill.terminal import MISTAKE_FILE, printable, summary


def start_up(
    config_files: Sequence[Path], overrides: Mapping[str, Any] | None, *, is_main_process: bool
) -> Plan:
    """Check everything and write the jobs' inputs. A job on a cluster only reads the plan."""
    if not is_main_process:
        return read_json(paths.PLAN, Plan)
    warm.start()
    gc.disable()  # start-up makes an object for every document, and none is garbage
    try:
        config, origin = read_config(
            [Path(each) for each in config_files or [paths.CONFIG]], overrides
        )
        ensure_pages(config)
        hold_study()
        plan = lay_out(survey(config, origin))
        shutil.rmtree(paths.MISTAKES, ignore_errors=True)
        remove_damaged(plan)
        return plan
    except UserError as error:
        _tell(str(error))
        sys.exit(1)
    except OSError as error:
        print(
            f"Cannot use {Path(error.filename or paths.RESULTS).absolute()}: {error.strerror}.\n"
            "Make room on the disk, or move the study to a folder that you may write to.",
            file=sys.stderr,
        )
        sys.exit(1)
    finally:
        gc.freeze()
        gc.enable()


def script_prefix() -> str:
    """The start of a step's command. -P keeps users' files from shadowing a library."""
    scripts = paths.HOME / "scripts"
    return shlex.join([sys.executable, "-P", "-S", str(scripts / "launch.py"), str(scripts)])


def before_jobs(plan: Plan, *, is_local: bool) -> None:
    if not is_local:
        warm.withdraw()
    remove_leftovers(plan)


def after_success(plan: Plan) -> None:
    note_files(plan)
    # Snakemake's rate limiter leaves timers running, which would hold up the exit for a second.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
    if MISTAKE_FILE not in os.environ:  # else `corpusmill run` prints it, after all other output
        print(f"\n{summary(Path())}\n")


def after_failure() -> None:
    if mistakes := list(paths.MISTAKES.glob("[0-9a-f]*")):
        first = min(mistakes, key=lambda path: path.stat().st_mtime_ns)
        _tell(first.read_text(encoding="utf-8"))


def _tell(message: str) -> None:
    if MISTAKE_FILE in os.environ:
        Path(os.environ[MISTAKE_FILE]).write_text(message, encoding="utf-8", errors="replace")
    else:
        print(f"\n{printable(message)}\n", file=sys.stderr)
