"""The size, kind and language of a corpus, which is all that `auto` goes by."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from corpusmill.corpus.document import Document
from corpusmill.corpus.language import identify, is_english
from corpusmill.corpus.listing import Entry, Items
from corpusmill.corpus.loading import fetch, load_part
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import Part
from corpusmill.io.formats.format import Form
from corpusmill.io.formats.registry import format_of
from corpusmill.io.items import Unreadable

_ITEMS_LOOKED_AT, _MOST_CONVERTED = 200, 20
# Of a document that is looked at, the source that is kept.
_MOST_SOURCE = 500_000
# About how much of a PDF's or an office file's size is text.
_TEXT_IN_BINARY = 0.1


@dataclass(frozen=True)
class Outline:
    # In bytes, estimated from a sample.
    size: int = 0
    has_pages: bool = False
    has_headings: bool = False
    # Each gives a part afresh, so that no tree is kept, and no PDF is read before it is needed.
    sample: Sequence[Callable[[], Part]] = ()

    @cached_property
    def texts(self) -> list[str]:
        texts = []
        for load in self.sample:
            with suppress(Unreadable):
                texts.append(Document("", [load()]).text)
        return texts

    @cached_property
    def is_english(self) -> bool:
        return is_english(identify(self.texts))


def outline_of(items: Items, root: Path, parsing: Parsing) -> Outline:
    sample = items.take(slice(None, None, len(items) // _ITEMS_LOOKED_AT + 1))
    size, forms, converted = 0.0, Counter[Form](), 0
    loaders: list[Callable[[], Part]] = []
    for item in sample:
        with suppress(Unreadable):
            if item.text is None and (own := format_of(item)) and own.is_binary:
                size += _TEXT_IN_BINARY * len(fetch(Entry("", (item,)), root).contents[0])
                forms[own.form] += 1
                converted += 1
                loaders += [partial(load_part, item, root, parsing)] * (
                    converted <= _MOST_CONVERTED
                )
            else:
                part = load_part(item, root, parsing)
                size += len(part.source)
                forms["structured" if part.title else part.form] += 1
                loaders.append(partial(replace, replace(part, source=part.source[:_MOST_SOURCE])))
    return Outline(
        int(size) * len(items) // max(len(sample), 1),
        forms["html"] > len(sample) / 10,
        forms["html"] + forms["structured"] > len(sample) / 10,
        loaders,
    )
