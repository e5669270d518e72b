"""The `url` block: the parts of a document's address."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from corpusmill.config.features import Features
from corpusmill.features.block import Batch, Block, Context, NoSettings, Parts
from corpusmill.features.terms import TermCounts, count_named

_ADDRESS = re.compile(r"(?:\w+://)?(?P<host>[^/?#]*)(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PIECE = 4


class UrlBlock(Block[NoSettings]):
    name, family = "url", "url"
    reads, evidence, may_leak = "sheet", "address", True

    def is_auto(self, study: Context) -> bool:
        return bool(study.features.url_column)

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        urls = batch.cells.urls or {}
        return {"url": count_urls([urls.get(id, "") for id in batch.ids])}

    def describe(self, features: Features) -> str:
        return "the parts of its address"


def count_urls(addresses: Sequence[str]) -> TermCounts:
    return count_named([Counter(_terms(address) if address else ()) for address in addresses])


def _terms(address: str) -> Iterator[str]:
    found = _ADDRESS.match(address.lower())
    assert found  # every part of the pattern may be empty
    path = re.sub(r"\d", "0", unquote(found["path"])) or "/"
    steps = [step for step in path.split("/") if step]
    yield from (f"host: {label}" for label in found["host"].split("."))
    yield from (f"path: {word}" for word in _WORD.findall(path))
    yield from (f"query: {key}" for key in re.findall(r"([^&=]+)=", found["query"] or ""))
    yield f"depth: {len(steps)}"
    yield f"shape: {_WORD.sub(lambda word: '0' if word[0].isdigit() else 'a', path)[:30]}"
    if steps:
        yield from (f"first: {steps[0]}", f"last: {steps[-1]}")
        yield f"words in last: {min(len(_WORD.findall(steps[-1])), 8)}"
    ended = f"{path}$"
    yield from (f"piece: {ended[at : at + _PIECE]}" for at in range(len(ended) - _PIECE + 1))
