"""The blocks that the config names, and the parts that some of them are held in.

Each part is weighted on its own, so that a page's many link texts do not drown its title.
"""

from collections.abc import Iterable

_PARTS = {
    "zones": ("title", "headings", "link_texts"),
    "neighbours": ("links", "votes", "neighbours"),
}
# Parts that hold a few named values for each document, and not counts of terms.
VALUE_BLOCKS = ("declared", "columns", "statistics", "links", "votes")
# Parts that selection passes over, since no one of their columns means much alone.
NEVER_SELECTED = ("embeddings", *_PARTS["neighbours"])


def parts_of(blocks: Iterable[str]) -> list[str]:
    return [part for block in blocks for part in _PARTS.get(block, (block,))]


def block_of(part: str) -> str:
    return next((block for block, parts in _PARTS.items() if part in parts), part)


def plain_blocks(blocks: Iterable[str]) -> list[str] | None:
    """The words and what the user has named: what one simple model reads. None if none."""
    return [block for block in blocks if block in ("declared", "columns", "words")] or None
