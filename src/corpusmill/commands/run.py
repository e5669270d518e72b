"""Runs the workflow on a study."""

import gc
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.extras import require_extra
from corpusmill.study import warm
from corpusmill.study.options import CONFIG_FILES, take_config_files
from corpusmill.terminal import MISTAKE_FILE, RESUMABLE, notices, printable, read_cores, summary

_RULE = re.compile(r"(?:local)?rule (\w+):")
_STEPS = re.compile(r"(\d+) of (\d+) steps|total\s+(\d+)$")
# Options under which no results are made, so that there is no summary to give.
_ONLY_ASKS = re.compile(
    r"-n|--(dry-?run|dag|rulegraph|filegraph|summary|list.*|lint|until|help)|-U"
)
_STOPPED = re.compile("Terminating processes on user request|Will exit after finishing")
_FULL_DISK = 20_000_000


def main(study: Path, cores: str | None, snakemake_options: list[str]) -> int:
    if not study.is_dir():
        raise UserError(
            f"There is no folder {study}.\n`corpusmill init {study} ...` makes a study."
        )
    limit = read_cores(cores)
    study = study.absolute()
    files, others = take_config_files(snakemake_options)
    os.environ[CONFIG_FILES] = "\n".join(map(str, files))
    warm.start()  # which loads its libraries while this process loads Snakemake
    has_profile = any(option.startswith("--profile") for option in snakemake_options)
    arguments = [
        *_with_own_profiles(others),
        *("--snakefile", str(paths.HOME / "Snakefile"), "--directory", str(study)),
        *("--workflow-profile", str(paths.HOME / "profiles/default")),
        *(("--cores", str(limit or "all")) if cores or not has_profile else ()),
    ]
    lines: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        mistake = Path(folder) / "mistake"
        os.environ[MISTAKE_FILE] = str(mistake)
        if others:  # whoever gives Snakemake an option wants to hear its answer
            status = _snakemake(arguments)
        else:
            with _output_as_progress(lines):
                status = _snakemake([*arguments, "--show-failed-logs"])
        if mistake.exists():
            raise UserError(mistake.read_text(encoding="utf-8"))
    transcript = "".join(lines)
    if status == 2:  # Snakemake has said which option it does not know
        return 2
    if status:
        print(_failure(study, transcript), file=sys.stderr)
        return 1
    if "Nothing to be done" in transcript:
        print("Nothing to be done: the results are up to date.")
    print(notices(study), end="")
    if not any(map(_ONLY_ASKS.fullmatch, snakemake_options)):
        print(summary(study))
    return 0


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


def _snakemake(arguments: list[str]) -> object:
    """Run it in this process, so that whatever ends the command ends the run."""
    gc.disable()  # until start-up is over, since loading libraries makes no garbage
    from snakemake import cli as snakemake

    try:
        snakemake.main(arguments)
    except SystemExit as leaving:
        return leaving.code
    finally:
        gc.enable()
    return 0


def _failure(study: Path, transcript: str) -> str:
    # results/ may be a link to another disk, and a full disk has no room for a log that says so.
    folders = [each for each in (study / paths.RESULTS, study) if each.exists()]
    full = [each for each in folders if shutil.disk_usage(each).free < _FULL_DISK]
    if full or "No space left on device" in transcript:
        place = (full or folders)[0]
        return f"The disk that holds {place} is full.\nMake room, and run the same command again."
    if _STOPPED.search(transcript):
        return RESUMABLE
    ending = printable(transcript[-6000:])
    return f"{ending}\nThe run failed. Each step that ran has a log in {study / paths.LOGS}."


@contextmanager
def _output_as_progress(lines: list[str]) -> Iterator[None]:
    """Collect all that is printed meanwhile in `lines`, and show a bar in its place."""
    reading, writing = os.pipe()
    saved = {number: os.dup(number) for number in (1, 2)}
    with os.fdopen(reading, errors="replace") as output, os.fdopen(os.dup(2), "w") as terminal:
        follower = Thread(target=_follow, args=(output, terminal, lines), daemon=True)
        follower.start()
        for number in saved:
            os.dup2(writing, number)
        os.close(writing)
        try:
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for number, original in saved.items():
                os.dup2(original, number)
            follower.join()


def _follow(output: Iterable[str], terminal: TextIO, lines: list[str]) -> None:
    console = Console(file=terminal)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("checking the config, documents and labels", total=None)
        for line in output:
            lines.append(line)
            if rule := _RULE.match(line):
                bar.update(task, description=rule[1].replace("_", " "))
            elif steps := _STEPS.match(line.strip()):
                bar.update(task, completed=int(steps[1] or 0), total=int(steps[2] or steps[3]))
