"""Runs a study's jobs in this process, which spares each the time that its imports take."""

import contextlib
import os
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import sklearn  # noqa: F401  (it loads the thread pools that are limited below)
from snakemake.api import SnakemakeApi
from snakemake.settings.types import OutputSettings, ResourceSettings
from threadpoolctl import threadpool_limits

from corpusmill import paths
from corpusmill.features import opened_files
from corpusmill.workflow import hooks, startup
from corpusmill.workflow.dag import Job, list_jobs
from corpusmill.workflow.script import read_options


def run_in_process(
    study: Path,
    goal: Path = paths.RECEIPT,
    around: Callable[[Job], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext,
) -> None:
    for_hooks: dict[str, Any] = {
        "warm": mock.Mock(),
        "lifeline": mock.Mock(),
        "_telling_mistakes": contextlib.nullcontext,
    }
    for_startup: dict[str, Any] = {
        "lifeline": mock.Mock(),
        "gc": mock.Mock(),
        "hold_study": _mark_as_held,
    }
    with (
        contextlib.chdir(study),
        threadpool_limits(1),
        mock.patch.multiple(hooks, **for_hooks),
        mock.patch.multiple(startup, **for_startup),
    ):
        with SnakemakeApi(OutputSettings(enable_file_logging=False)) as api:
            workflow = api.workflow(ResourceSettings(cores=1), snakefile=paths.HOME / "Snakefile")
            rules = workflow._workflow.rules
        for job in list_jobs(rules, str(goal)):
            if not all(map(os.path.exists, job.outputs)):
                files = (
                    job.rule.expand_input(job.wildcards)[0],
                    job.rule.expand_output(job.wildcards)[0],
                )
                script, *arguments = job.step.arguments(job.wildcards, *files)
                main = runpy.run_path(script)["main"]
                opened_files._opened.clear()  # as in a fresh process
                with around(job):
                    main(**read_options(main, arguments)[-1])


def _mark_as_held() -> None:
    paths.WORK.mkdir(exist_ok=True)
    paths.LOCK.touch()
