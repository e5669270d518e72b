"""What the Snakefile calls before and after the jobs."""

import gc
import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.config.yaml_files import Origin
from corpusmill.errors import UserError
from corpusmill.example.study import ensure_pages
from corpusmill.io.files import read_json
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import read_config
from corpusmill.terminal import notices, printable, summary
from corpusmill.workflow import cache, events, lifeline, stamps, warm
from corpusmill.workflow.dag import list_jobs
from corpusmill.workflow.freshness import (
    keep_only_current,
    note_outputs,
    order_times,
    remove_outdated,
)
from corpusmill.workflow.inputs import (
    check_inputs,
    check_named_output,
    documents_path,
    named_paths,
    sheet_paths,
)
from corpusmill.workflow.layout import keep_places, lay_out
from corpusmill.workflow.locks import hold_study
from corpusmill.workflow.options import CONFIG_FILES, named_outputs
from corpusmill.workflow.ownership import check_free, check_nothing_typed, claim_folders, read_owned
from corpusmill.workflow.plan import Plan
from corpusmill.workflow.publishing import publish_part, remove_partial_files
from corpusmill.workflow.steps import Step
from corpusmill.workflow.validate_inputs import validate_inputs


def start_up(
    config_files: Sequence[Path], overrides: Mapping[str, Any] | None, *, is_main_process: bool
) -> Plan:
    """Check everything and write the jobs' inputs. A job on a cluster only reads the plan."""
    if not is_main_process:
        lifeline.withdraw()
        return read_json(paths.PLAN, Plan)
    warm.start()
    gc.disable()  # start-up makes an object for every document, and none is garbage
    try:
        with _telling_mistakes():
            files = config_files or os.environ.get(CONFIG_FILES, "").splitlines() or [paths.CONFIG]
            config, origin = read_config(list(map(Path, files)), overrides)
            for output in named_outputs(sys.argv[1:]):
                check_named_output(Path(), config, output, "Give the option another file.")
            check_inputs(Path(), documents_path(config), [*named_paths(config), *origin.files])
            claim_folders()
            hold_study()
            lifeline.hold()
            return prepare(config, origin)
    finally:
        gc.freeze()
        gc.enable()


def prepare(config: Config, origin: Origin) -> Plan:
    ensure_pages(config)
    found, owned = validate_inputs(config, origin), read_owned()
    check_nothing_typed(owned, sheet_paths(config))
    plan = lay_out(found)
    check_free(plan.published(), owned)
    shutil.rmtree(paths.MISTAKES, ignore_errors=True)
    return plan


def after_rules(plan: Plan, rules: Iterable[Any], *, is_main_process: bool) -> str:
    """Set aside what is not current. Gives a pattern for the shards to take in one job each."""
    shards = plan.shards
    if is_main_process:
        logs = [f"{paths.LOGS}/extract_features/{shard}.log" for shard in shards]
        with _telling_mistakes():
            keep_only_current(list_jobs(rules, str(paths.RECEIPT)), logs)
        shards = [shard for shard in shards if _is_all_or_nothing(plan, shard)]
    return "|".join(shards) or "(?!)"


def before_dag(rules: Iterable[Any], *, is_main_process: bool) -> None:
    if is_main_process:
        with _telling_mistakes():
            order_times(list_jobs(rules, str(paths.RECEIPT)))


def _is_all_or_nothing(plan: Plan, shard: str) -> bool:
    files = [paths.text(shard), *plan.extracted_files([shard], plan.quick)]
    return len(set(map(Path.exists, files))) == 1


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


def step(script: str, **options: Path) -> Step:
    return Step(script, {"study": Path.cwd(), **options})


def before_jobs(*, is_local: bool) -> None:
    if not is_local:
        warm.withdraw()
        lifeline.withdraw()
    lifeline.cut_on_signals()
    with _telling_mistakes():
        keep_places()
        remove_outdated()
        remove_partial_files()


def after_success(plan: Plan) -> None:
    if not paths.RECEIPT.exists():
        with _telling_mistakes():
            note_outputs()
            watched = list(filter(Path.exists, plan.watched_files(plan.shards, plan.extracted)))
            publish_part(plan.results(), cache.read_provenance(stamps.REPORT.path(), watched))
    # Snakemake's rate limiter leaves timers running, which would hold up the exit for a second.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
    if not events.is_heard():  # else the `Study` gives it, after all other output
        print(f"\n{notices(Path())}{summary(Path())}\n")


def after_failure() -> None:
    if mistakes := list(paths.MISTAKES.glob("[0-9a-f]*")):
        first = min(mistakes, key=lambda path: path.stat().st_mtime_ns)
        _tell(first.read_text(encoding="utf-8"))


def _tell(message: str) -> None:
    if events.is_heard():
        events.send(mistake=message)
    else:
        print(f"\n{printable(message)}\n", file=sys.stderr)
