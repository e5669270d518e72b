"""Tunes a process that is corpusmill's own."""

import gc
import sys


def collect_rarely() -> None:
    """Most objects made for documents are kept, so a search after every 700 finds nothing."""
    gc.set_threshold(50_000)


class _WithoutPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def spare_pandas() -> None:
    """Arrow loads pandas only to see if a list is one of its objects, unless it once found none."""
    import pyarrow as pa

    sys.meta_path.insert(0, finder := _WithoutPandas())
    try:
        pa.array([0]).to_numpy()
    finally:
        sys.meta_path.remove(finder)
