"""How long work says how far it is: in its output, and in a file that the run's bar shows."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from corpusmill import paths, progress
from corpusmill.io.files import write_text
from corpusmill.terminal import printable

_SECONDS_BETWEEN_NOTES = 4
_STANDARD_ERROR = 2


@contextmanager
def telling_progress(title: str) -> Iterator[None]:
    """In the study's folder. Work that is soon over says nothing."""
    start, is_over, file = time.monotonic(), threading.Event(), paths.PROGRESS.absolute()

    def tell() -> None:
        has_told = False
        while not is_over.wait(_SECONDS_BETWEEN_NOTES):
            heading = f"{title}, after {progress.clock(time.monotonic() - start)}"
            note, has_told = (
                printable(": ".join(filter(None, [heading, progress.describe()]))),
                True,
            )
            with suppress(OSError):  # the work itself will report a full disk
                # `print` takes a lock, which a process that is forked meanwhile would never get.
                os.write(_STANDARD_ERROR, f"{note}\n".encode())
                write_text(file, note)
        if has_told:
            file.unlink(missing_ok=True)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield
    finally:
        is_over.set()
        teller.join()
