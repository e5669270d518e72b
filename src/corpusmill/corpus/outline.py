"""The size and kind of a corpus, which is all that `auto` goes by."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corpusmill.corpus.loading import load_part
from corpusmill.io.items import Item, Unreadable

_ITEMS_LOOKED_AT = 200


@dataclass(frozen=True)
class Outline:
    # In bytes, estimated from a sample.
    size: int = 0
    has_pages: bool = False


def outline_of(items: Sequence[Item], root: Path) -> Outline:
    sample = items[:: len(items) // _ITEMS_LOOKED_AT + 1]
    size = pages = 0
    for item in sample:
        with suppress(Unreadable):
            part = load_part(item, root)
            size += len(part.source)
            pages += part.form == "html"
    return Outline(size * len(items) // max(len(sample), 1), pages > len(sample) / 10)
