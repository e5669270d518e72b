"""What features need from a parsed document, whichever parser built it."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

# Blocks of a page are parted like paragraphs of a text file.
BLOCK_BREAK = "\n\n"


class Tree(Protocol):
    def select(self, selector: str) -> Sequence[Any]:
        """The elements that match, in document order."""

    def outermost(self, selector: str) -> Sequence[Any]:
        """The elements that match and lie in no other that does."""

    def blocks(self, element: Any = None, without: str | None = None) -> list[str]:
        """The text of each block of an element or the document, but for what matches `without`."""

    def dismantle(self) -> list[str]:
        """The whole document's `blocks`, sooner, but the tree is of no use afterwards."""

    def attribute(self, element: Any, name: str) -> str | None: ...


def join_blocks(blocks: Iterable[str]) -> str:
    return BLOCK_BREAK.join(map(" ".join, filter(None, map(str.split, blocks))))
