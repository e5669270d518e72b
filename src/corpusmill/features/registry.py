"""Every block by name. A new one is a module with a `Block`, and a line here."""

from collections.abc import Iterable
from typing import Any

from corpusmill.features.block import Block, Part
from corpusmill.features.blocks import (
    characters,
    columns,
    declared,
    dictionaries,
    embeddings,
    fine_tuned,
    linguistic,
    markup,
    neighbours,
    shape,
    statistics,
    url,
    words,
    zones,
)

# In the order of their columns, and of their phrases in Methods.
_IN_ORDER: list[Block[Any]] = [
    declared.DeclaredBlock(),
    columns.ColumnsBlock(),
    dictionaries.DictionariesBlock(),
    statistics.StatisticsBlock(),
    shape.ShapeBlock(),
    words.WordsBlock(),
    characters.CharactersBlock(),
    zones.ZonesBlock(),
    markup.MarkupBlock(),
    url.UrlBlock(),
    neighbours.NeighboursBlock(),
    linguistic.LinguisticBlock(),
    embeddings.EmbeddingsBlock(),
    fine_tuned.FineTunedBlock(),
]
BLOCKS = {block.name: block for block in _IN_ORDER}
PARTS: dict[str, Part] = {name: part for block in _IN_ORDER for name, part in block.parts.items()}
TABLE_PARTS = [name for name, part in PARTS.items() if part.kind == "table"]
_OWNERS = {part: block for block in _IN_ORDER for part in block.parts}


def block_of(part: str) -> Block[Any]:
    return _OWNERS[part]


def parts_of(blocks: Iterable[str]) -> list[str]:
    return [part for name in blocks for part in BLOCKS[name].parts]


def plain_parts(parts: Iterable[str]) -> list[str] | None:
    """The parts that one plain model reads: words, and what the user has named. None if none."""
    return [part for part in parts if block_of(part).is_plain] or None


def selectable_parts(parts: Iterable[str]) -> list[str]:
    return [part for part in parts if block_of(part).is_selectable]
