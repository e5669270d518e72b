"""Runs a step's `main` function as a command."""

import argparse
import hashlib
import inspect
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.io.files import write_text
from corpusmill.workflow.job_progress import telling_progress
from corpusmill.workflow.locks import announce_job


def _absolute(path: str) -> Path:
    return Path(path).absolute()


_WILDCARDS = ("shard", "target", "fold", "model", "block", "encoder")
_OPTIONS: dict[object, dict[str, Any]] = {
    int: {"type": int, "default": 1},
    str: {"required": True},
    Path: {"type": _absolute, "required": True},
    Path | None: {"type": _absolute},
    list[Path]: {"type": _absolute, "nargs": "*", "default": []},
}


def run_step(main: Callable[..., None]) -> None:
    """Take each parameter of `main` as an option, and leave a user's mistake for the workflow."""
    study, wildcards, options = read_options(main, sys.argv[1:])
    os.chdir(study)  # the config's paths start from there
    announce_job(study)
    # Snakemake limits the threads of BLAS, OpenMP and Arrow's computing. These two are the rest.
    if threads := os.environ.get("OMP_NUM_THREADS"):
        os.environ.update(RAYON_NUM_THREADS=threads, ARROW_IO_THREADS=threads)
    start, names = time.monotonic(), [Path(sys.argv[0]).stem.replace("_", " "), *wildcards]
    try:
        with telling_progress(" ".join(names)):
            main(**options)
        print(f"Took {time.monotonic() - start:.2f} s.")
    except UserError as error:
        # Named by content, so that many jobs that meet one mistake leave one message.
        name = hashlib.sha256(str(error).encode()).hexdigest()
        write_text(study / paths.MISTAKES / name, str(error))
        print(error, file=sys.stderr)
        sys.exit(2)


def read_options(
    main: Callable[..., None], arguments: Sequence[str]
) -> tuple[Path, list[str], dict[str, Any]]:
    """The study's folder, the job's wildcards, and a value for each parameter of `main`."""
    parser = argparse.ArgumentParser(
        description=main.__globals__["__doc__"],
        epilog="`corpusmill run STUDY --dry-run --printshellcmds` shows each job's whole command.",
        allow_abbrev=False,
    )
    parameters = inspect.signature(main).parameters
    parser.add_argument("--study", type=_absolute, default=Path.cwd())
    for name in _WILDCARDS:
        parser.add_argument(f"--{name}", required=name in parameters)
    for name in (name for name in parameters if name not in _WILDCARDS):
        parser.add_argument(f"--{name.replace('_', '-')}", **_OPTIONS[parameters[name].annotation])
    options = vars(parser.parse_args(arguments))
    wildcards = [options[name] for name in _WILDCARDS if options[name] and name != "fold"]
    return options["study"], wildcards, {name: options[name] for name in parameters}
