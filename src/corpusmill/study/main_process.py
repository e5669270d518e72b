"""`python -m corpusmill.study.main_process OPTIONS` is Snakemake, started sooner, for a `Study`."""

import gc
import signal
import sys

from corpusmill.study import warm

if __name__ == "__main__":
    warm.end_with(sys.stdin.fileno())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        warm.start()  # which loads its libraries while this process loads Snakemake
        gc.disable()  # until start-up is over, since loading libraries makes no garbage
        from snakemake.cli import main

        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(1)
