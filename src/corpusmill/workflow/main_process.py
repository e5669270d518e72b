"""Snakemake's command line, as a `Study` starts it: sooner, and tied to the caller's life."""

import gc
import signal
import sys

from corpusmill.process import spare_pandas
from corpusmill.workflow import warm

if __name__ == "__main__":
    warm.end_with(sys.stdin.fileno())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        warm.start()  # which loads its libraries while this process loads Snakemake
        gc.disable()  # until start-up is over, since loading libraries makes no garbage
        spare_pandas()
        from snakemake.cli import main

        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(1)
