"""The size and kind of a corpus, which is all that `auto` goes by."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corpusmill.corpus.document import form_by_name, read_part
from corpusmill.corpus.sources import Item

_ITEMS_LOOKED_AT = 500
_BYTES_LOOKED_AT = 20_000


@dataclass(frozen=True)
class Outline:
    # In bytes, estimated from a sample.
    size: int = 0
    has_pages: bool = False


def outline_of(items: Sequence[Item], root: Path) -> Outline:
    sample = items[:: len(items) // _ITEMS_LOOKED_AT + 1]
    size = pages = 0
    for item in sample:
        start, length = item.text or "", len(item.text or "")
        with suppress(OSError):
            if item.path and (root / item.path).is_file():
                length = (root / item.path).stat().st_size
                if form_by_name(item.path) != "html":
                    with (root / item.path).open("rb") as file:
                        start = file.read(_BYTES_LOOKED_AT).decode("latin-1")
        size += length
        pages += read_part(start[:_BYTES_LOOKED_AT], item.path or "").form == "html"
    return Outline(size * len(items) // max(len(sample), 1), pages > len(sample) / 10)
