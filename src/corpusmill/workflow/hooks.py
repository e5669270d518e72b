"""What the Snakefile calls, as the main workflow or as a module of another."""

import atexit
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.io.files import read_json
from corpusmill.terminal import notices, printable, summary
from corpusmill.workflow import cache, events, lifeline, stamps, warm
from corpusmill.workflow.dag import Job, forget_jobs, list_jobs
from corpusmill.workflow.freshness import (
    keep_only_current,
    note_outputs,
    order_times,
)
from corpusmill.workflow.options import CONFIG_FILES
from corpusmill.workflow.plan import Plan
from corpusmill.workflow.publishing import publish_part
from corpusmill.workflow.startup import settle_cache, start_study
from corpusmill.workflow.steps import Step

# Snakemake's default for the jobs that may start in a second, which is meant for clusters.
_NO_LIMIT = 100


def start_up(workflow: Any, config: Mapping[str, Any]) -> "Hooks":
    """Once for each study, though Snakemake reads a module again at every `use rule`."""
    prefix = workflow.modifier.path_modifier.replace_prefix(str(paths.WORK))
    started = vars(workflow).setdefault("corpusmill_studies", {})
    if prefix not in started:
        started[prefix] = Hooks(workflow, config, prefix.removesuffix(str(paths.WORK)))
    return started[prefix]


class Hooks:
    """A job on a cluster reads the Snakefile too. There, these only read the plan."""

    def __init__(self, workflow: Any, config: Mapping[str, Any], prefix: str) -> None:
        self._workflow, self._prefix, self._root = workflow, prefix, Path(prefix).absolute()
        self._is_module = not workflow.modifier.is_main_snakefile()
        self._whole_shards: list[str] | None = None
        if workflow.remote_exec:  # a shadowed job reads it as well, but belongs to a local run
            warm.withdraw()
            lifeline.withdraw()
        if not workflow.is_main_process:
            self.plan = read_json(self._root / paths.PLAN, Plan)
            return
        warm.start()
        files, overrides = self._given(config)
        with self._in_study():
            self.plan = start_study(files, overrides, is_module=self._is_module)
        if self._is_module:  # whose onsuccess and onerror Snakemake never calls
            atexit.register(self._tell_at_exit)

    def _given(self, config: Mapping[str, Any]) -> tuple[list[Path], Mapping[str, Any]]:
        """Config files are read afresh, since Snakemake would not keep `no` or `007` as typed."""
        named = (
            self._workflow.overwrite_configfiles or os.environ.get(CONFIG_FILES, "").splitlines()
        )
        if self._is_module or not named:
            return [], config
        return list(map(Path, named)), self._workflow.config_settings.config or {}

    def step(self, script: str, *, has_workers: bool = False, **options: Path) -> Step:
        return Step(script, {"study": self._root, **options}, has_workers)

    def set_aside_outdated(self) -> str:
        """Gives a pattern for the shards whose text and quick blocks can be made by one job."""
        shards = self.plan.shards + self.plan.copies
        if not self._workflow.is_main_process:
            self._whole_shards = shards
        if self._whole_shards is None:
            jobs = self._jobs()
            with self._in_study():
                keep_only_current(jobs, [f"{paths.LOGS}/extract_features/{n}.log" for n in shards])
                self._whole_shards = list(filter(self._is_all_or_nothing, shards))
            if self._is_module:
                forget_jobs(
                    f"{self._prefix}{each}"
                    for job in jobs
                    for each in job.outputs
                    if job.step.script.startswith("extract")
                )
        return "|".join(self._whole_shards) or "(?!)"

    def order_times(self) -> None:
        if self._workflow.is_main_process:
            jobs = self._jobs()
            with self._in_study():
                order_times(jobs)

    def before_jobs(self) -> None:
        if not self._workflow.local_exec:
            warm.withdraw()
            lifeline.withdraw()
        elif (
            limit := self._workflow.scheduler.job_rate_limiter
        ) and limit.max_jobs >= _NO_LIMIT * limit.timespan:
            # It sets a timer at each job, and each timer the next, so their cost grows as a square.
            self._workflow.scheduler.job_rate_limiter = None
        lifeline.cut_on_signals()
        with self._in_study():
            settle_cache()

    def after_success(self) -> None:
        with self._in_study():
            if not paths.RECEIPT.exists():
                note_outputs()
                watched = self.plan.watched_files(self.plan.shards, self.plan.extracted)
                provenance = cache.read_provenance(
                    stamps.REPORT.path(), list(filter(Path.exists, watched))
                )
                publish_part(self.plan.results(), provenance)
        # Snakemake's rate limiter leaves timers running, which would hold up the exit for a second.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
        if not events.is_heard():  # else the `Study` gives it, after all other output
            print(f"\n{notices(self._root)}{summary(self._root)}\n")

    def after_failure(self) -> None:
        if mistakes := list((self._root / paths.MISTAKES).glob("[0-9a-f]*")):
            first = min(mistakes, key=lambda path: path.stat().st_mtime_ns)
            _tell(first.read_text(encoding="utf-8"))

    def _tell_at_exit(self) -> None:
        self.after_failure()
        if moved := notices(self._root):
            print(f"In {self._root}:\n{moved}", file=sys.stderr)

    def _jobs(self) -> list[Job]:
        return list_jobs(self._workflow.rules, str(paths.RECEIPT), self._prefix)

    def _is_all_or_nothing(self, shard: str) -> bool:
        files = [paths.text(shard), *self.plan.extracted_files([shard], self.plan.quick)]
        return len(set(map(Path.exists, files))) == 1

    @contextmanager
    def _in_study(self) -> Iterator[None]:
        with _telling_mistakes():
            self._root.mkdir(parents=True, exist_ok=True)
            with chdir(self._root):
                yield


@contextmanager
def _telling_mistakes() -> Iterator[None]:
    try:
        yield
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


def _tell(message: str) -> None:
    if events.is_heard():
        events.send(mistake=message)
    else:
        print(f"\n{printable(message)}\n", file=sys.stderr)
