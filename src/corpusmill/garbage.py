"""Tunes the garbage collector of a process that is corpusmill's own."""

import gc


def collect_rarely() -> None:
    """Most objects made for documents are kept, so a search after every 700 finds nothing."""
    gc.set_threshold(50_000)
