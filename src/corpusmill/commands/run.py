"""Runs the workflow on a study."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.terminal import MISTAKE_FILE, printable, summary

_RULE = re.compile(r"(?:local)?rule (\w+):")
_STEPS = re.compile(r"(\d+) of (\d+) steps|total\s+(\d+)$")
_DRY_RUN = {"-n", "--dry-run", "--dryrun"}


def main(study: Path, cores: str, snakemake_options: list[str]) -> int:
    if not study.is_dir():
        raise UserError(
            f"There is no folder {study}.\n`corpusmill init {study} ...` makes a study."
        )
    if not re.fullmatch(r"all|[1-9]\d*", cores):
        raise UserError(f'--cores is "{cores}".\nGive a number from 1 up, or all.')
    command = [
        *(sys.executable, "-P", "-m", "snakemake", *snakemake_options),
        *("--snakefile", str(paths.HOME / "Snakefile"), "--directory", str(study.absolute())),
        *("--workflow-profile", str(paths.HOME / "profiles/default"), "--cores", cores),
    ]
    with tempfile.TemporaryDirectory() as folder:
        mistake = Path(folder) / "mistake"
        environment = os.environ | {MISTAKE_FILE: str(mistake)}
        if snakemake_options:  # whoever gives Snakemake an option wants to hear its answer
            status, transcript = subprocess.run(command, env=environment).returncode, ""
        else:
            status, transcript = _run_with_progress(command, environment)
        if mistake.exists():
            raise UserError(mistake.read_text(encoding="utf-8"))
    if status:
        print(printable(transcript[-6000:]), file=sys.stderr)
        print(f"The run failed. Each step's log is in {study / paths.LOGS}.", file=sys.stderr)
        return 1
    if "Nothing to be done" in transcript:
        print("Nothing to be done: the results are up to date.")
    if not _DRY_RUN.intersection(snakemake_options):
        print(summary(study), file=sys.stderr if "--dag" in snakemake_options else sys.stdout)
    return 0


def _run_with_progress(command: list[str], environment: dict[str, str]) -> tuple[int, str]:
    with subprocess.Popen(
        [*command, "--show-failed-logs"],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        transcript = _follow(process.stdout or ())
    return process.returncode, transcript


def _follow(output: Iterable[str]) -> str:
    """Show a bar for as long as Snakemake's output lasts, and return that output."""
    console, lines = Console(stderr=True), []
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("checking the config, documents and labels", total=None)
        for line in output:
            lines.append(line)
            if rule := _RULE.match(line):
                bar.update(task, description=rule[1].replace("_", " "))
            elif steps := _STEPS.match(line.strip()):
                bar.update(task, completed=int(steps[1] or 0), total=int(steps[2] or steps[3]))
    return "".join(lines)
