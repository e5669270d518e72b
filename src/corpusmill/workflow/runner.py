"""Runs the workflow in a process of its own, so that any folder and thread can start it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from corpusmill import paths
from corpusmill.errors import RunError, UserError
from corpusmill.extras import require_extra
from corpusmill.terminal import RESUMABLE, printable
from corpusmill.workflow import events
from corpusmill.workflow.options import CONFIG_FILES, take_config_files

# Takes what is known so far: the `rule` that began last, and the jobs that are `done` of `total`.
Listener = Callable[[dict[str, Any]], None]
_FULL_DISK = 20_000_000
_USAGE = 2


def run_workflow(study: Path, cores: int | None, options: Sequence[str], listen: Listener) -> bool:
    """Whether there was any job to do. Whoever gives Snakemake an option hears its answer."""
    files, others = take_config_files(options)
    has_profile = any(option.startswith("--profile") for option in others)
    arguments = [
        *_with_own_profiles(others),
        *("--snakefile", str(paths.HOME / "Snakefile"), "--directory", str(study)),
        *("--workflow-profile", str(paths.HOME / "profiles/default")),
        *(("--cores", str(cores or "all")) if cores or not has_profile else ()),
        *(() if others else ("--show-failed-logs", "--logger", "corpusmill")),
    ]
    with tempfile.TemporaryFile() as transcript:
        status, heard = _run(arguments, files, None if others else transcript, listen)
        transcript.seek(0)
        output = transcript.read().decode(errors="replace")
    if "mistake" in heard:
        raise UserError(heard["mistake"])
    if status == _USAGE:
        raise UserError("Snakemake does not take these options.\n`snakemake --help` lists its own.")
    if status:
        raise RunError(RESUMABLE if "stopped" in heard else _failure(study, output))
    return bool(others) or "total" in heard


def _run(
    arguments: list[str], files: list[Path], output: IO[bytes] | None, listen: Listener
) -> tuple[int, dict[str, Any]]:
    reading, writing = os.pipe()
    settings = {events.PIPE: str(writing), CONFIG_FILES: "\n".join(map(str, files))}
    heard: dict[str, Any] = {}
    # It ends when its standard input does, and so with this process, however that ends.
    with (
        os.fdopen(reading) as lines,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "corpusmill.workflow.main_process", *arguments],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=[writing],
            env=os.environ | settings,
        ) as process,
    ):
        os.close(writing)
        try:
            listen(heard)
            for line in lines:
                heard |= json.loads(line)
                listen(heard)
            return process.wait(), heard
        except KeyboardInterrupt:
            process.terminate()
            lines.read()  # while it ends its jobs
            raise


def _with_own_profiles(options: list[str]) -> Iterator[str]:
    """Let --profile name one that comes with corpusmill, such as slurm."""
    words = [
        word
        for each in options
        for word in (each.split("=", 1) if each.startswith("--profile=") else [each])
    ]
    for before, word in zip(["", *words], words, strict=False):
        own = paths.HOME / "profiles" / word.removeprefix("profiles/")
        is_own = before == "--profile" and not Path(word).exists() and own.is_dir()
        if is_own and own.name == "slurm":
            require_extra("slurm", "snakemake_executor_plugin_slurm")
        yield str(own) if is_own else word


def _failure(study: Path, transcript: str) -> str:
    # results/ may be a link to another disk, and a full disk has no room for a log that says so.
    folders = [each for each in (study / paths.RESULTS, study) if each.exists()]
    full = [each for each in folders if shutil.disk_usage(each).free < _FULL_DISK]
    if full or "No space left on device" in transcript:
        place = (full or folders)[0]
        return f"The disk that holds {place} is full.\nMake room, and run the same command again."
    ending = printable(transcript[-6000:])
    return f"{ending}\nThe run failed. Each step that ran has a log in {study / paths.LOGS}."
