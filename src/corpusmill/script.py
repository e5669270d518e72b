"""Runs a step's `main` function as a command."""

import argparse
import hashlib
import inspect
import os
import sys
from collections.abc import Callable

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.files import write_text
from corpusmill.locks import announce_job


def run_step(main: Callable[..., None]) -> None:
    """Take each parameter of `main` as an option, and leave a user's mistake for the workflow."""
    parser = argparse.ArgumentParser(
        description=sys.modules[main.__module__].__doc__,
        epilog="Run it in the study's folder, once the steps before it have run.",
    )
    for name in inspect.signature(main).parameters:
        parser.add_argument(f"--{name}", required=True)
    options = vars(parser.parse_args())
    announce_job()
    # Snakemake limits the threads of BLAS, OpenMP and Arrow's computing. These two are the rest.
    if threads := os.environ.get("OMP_NUM_THREADS"):
        os.environ.update(RAYON_NUM_THREADS=threads, ARROW_IO_THREADS=threads)
    try:
        main(**options)
    except UserError as error:
        # Named by content, so that many jobs that meet one mistake leave one message.
        write_text(paths.MISTAKES / hashlib.sha256(str(error).encode()).hexdigest(), str(error))
        print(error, file=sys.stderr)
        sys.exit(2)
