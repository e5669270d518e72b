"""Parses a shard's documents once, and has each block take its raw features from them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from corpusmill.config.section import Section
from corpusmill.corpus.batching import fetch_batches
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.document import Content, Document
from corpusmill.corpus.language import identify
from corpusmill.corpus.links import PageLinks
from corpusmill.corpus.listing import Entries, Entry
from corpusmill.corpus.loading import as_document
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import is_bare
from corpusmill.corpus.timeout import Stopwatch, TimedOut, stopwatch
from corpusmill.features.block import Batch, Block
from corpusmill.features.feature_set import FeatureSet, join_parts
from corpusmill.features.fingerprints import fingerprint
from corpusmill.features.readings import as_readings, as_unread, reading_of
from corpusmill.features.registry import BLOCKS
from corpusmill.features.shard_text import ShardText, StoredContents
from corpusmill.io.decoding import decode
from corpusmill.io.items import LARGEST_DOCUMENT, Item, Unreadable
from corpusmill.progress import track


@dataclass(frozen=True)
class BlockSettings:
    """One block's settings, as plain JSON."""

    name: str
    version: int
    values: dict[str, Any]
    # The words in a passage, if the block is also taken from each.
    passages: int | None = None

    @classmethod
    def of(
        cls, block: Block[Any], settings: Section, passages: int | None = None
    ) -> "BlockSettings":
        values = settings.model_dump(mode="json")
        return cls(block.name, block.version, values, passages if block.reads == "text" else None)

    @property
    def block(self) -> Block[Any]:
        return BLOCKS[self.name]

    def typed(self) -> Any:
        return self.block.settings_type.model_validate(self.values)


@dataclass(frozen=True)
class Extraction:
    """All that decides a document's raw features. A saved model carries it."""

    parsing: Parsing = field(default_factory=Parsing)
    blocks: list[BlockSettings] = field(default_factory=list)

    def settings_of(self, block: str) -> Any:
        return next(each for each in self.blocks if each.name == block).typed()


@dataclass(frozen=True)
class Extracted:
    text: ShardText
    # The features of the readable documents, by block.
    blocks: dict[str, FeatureSet]
    # Why each document on which a feature took too long has failed, by its id.
    timeouts: dict[str, str]

    @property
    def features(self) -> FeatureSet:
        return join_parts([FeatureSet(self.text.ids.to_pylist()), *self.blocks.values()])


class ParsedDocument(NamedTuple):
    """What is kept of a document. Its tree is many times larger, and goes with its batch."""

    by_block: dict[str, Any]
    links: list[PageLinks]
    contents: list[Content]
    encoding: str | None
    note: str | None


def extract(
    entries: Entries | Sequence[Entry],
    root: Path,
    extraction: Extraction,
    cells: SheetCells | None = None,
    *,
    fingerprints: bool = False,
    languages: int = 0,
) -> Extracted:
    """`languages` is of how many documents, evenly spread, the language is wanted."""
    outcomes = _parse(entries, root, extraction)
    documents = {id: each for id, each in outcomes.items() if isinstance(each, ParsedDocument)}
    batch = _batch(documents, extraction, cells)
    asked = batch.ids[:: -(-len(batch.ids) // languages) or 1] if languages else []
    longest = [max(documents[id].contents, key=len) for id in asked]
    identified = dict(zip(asked, identify(longest), strict=True))
    readings = [
        as_unread(id, each.status, each.detail)
        if isinstance(each, Unreadable)
        else (
            *reading_of(id, each.contents, extraction.parsing, each.note),
            each.encoding,
            identified.get(id),
        )
        for id, each in outcomes.items()
    ]
    text = ShardText(
        as_readings(readings),
        pa.array(batch.ids, pa.string()),
        StoredContents.of(batch.contents),
        fingerprint(batch.tokens) if fingerprints else None,
        [each.links for each in documents.values() if extraction.parsing.reads_links],
    )
    timeouts = {id: each.detail for id, each in outcomes.items() if isinstance(each, TimedOut)}
    return Extracted(text, extract_blocks(batch, extraction.blocks), timeouts)


def extract_blocks(batch: Batch, blocks: Sequence[BlockSettings]) -> dict[str, FeatureSet]:
    """Each block's features, in the order given. Those that need others are taken last."""
    found = {}
    for each in track(sorted(blocks, key=lambda each: bool(each.block.needs)), "block"):
        found[each.name] = FeatureSet.of(batch.ids, each.block.extract(batch, each.typed()))
        if each.passages:
            cut, counts = batch.passages(each.passages)
            passages = FeatureSet.of(cut.ids, each.block.extract(cut, each.typed()))
            found[each.name] = found[each.name].with_passages(passages, counts)
        batch.features = join_parts([found[each.name], batch.features])
    return {each.name: found[each.name] for each in blocks}


def parse_again(
    entries: Sequence[Entry], root: Path, extraction: Extraction, known: Mapping[str, list[Content]]
) -> Batch | tuple[str, Unreadable]:
    """Parse documents whose text is `known`. If one now fails, give its id and fault."""
    documents = {}
    for id, outcome in _parse(entries, root, extraction, known).items():
        if isinstance(outcome, Unreadable):
            return id, outcome
        documents[id] = outcome
    return _batch(documents, extraction, None)


def rehearse() -> None:
    """Have the libraries load the tables that they would otherwise load for the first document."""
    page = decode("<p>Déjà vu, 世界.".encode("cp1252", "xmlcharrefreplace")).text
    blocks = [BLOCKS["statistics"], BLOCKS["words"]]
    settings = [BlockSettings.of(block, block.settings_type()) for block in blocks]
    extract([Entry("", (Item("", text=page),))], Path(), Extraction(blocks=settings), languages=1)


def _batch(
    documents: Mapping[str, ParsedDocument], extraction: Extraction, cells: SheetCells | None
) -> Batch:
    names = (each.name for each in extraction.blocks if each.block.reads == "tree")
    parsed = {name: [each.by_block[name] for each in documents.values()] for name in names}
    contents = [each.contents for each in documents.values()]
    return Batch(list(documents), contents, parsed, cells or SheetCells())


def _parse(
    entries: Entries | Sequence[Entry],
    root: Path,
    extraction: Extraction,
    known: Mapping[str, list[Content]] = {},
) -> dict[str, ParsedDocument | Unreadable]:
    how = extraction.parsing
    outcomes: dict[str, Any] = {}
    with stopwatch() as time:
        parsers = {
            each.name: each.block.parser(each.typed(), time)
            for each in extraction.blocks
            if each.block.reads == "tree"
        }
        others = _without_bare(track(entries, "document", len(entries)), outcomes, extraction)
        for batch in fetch_batches(others, root):
            done = (
                batch.then(lambda each: as_document(each, how, known.get(each.entry.id)))
                .then(lambda document: _prepared(document, time))
                .then(lambda document: (document, _apply(parsers, document)))
                .then(lambda taken: _finish(*taken, how))
            )
            outcomes.update(zip(done.ids, done.outcomes, strict=True))
    return outcomes


def _without_bare(
    entries: Iterable[Entry], outcomes: dict[str, Any], extraction: Extraction
) -> Iterator[Entry]:
    """Give each its place in `outcomes`. A cell of bare text, which no stage changes, is done."""
    has_stages = extraction.parsing.drop_patterns or any(
        each.block.reads == "tree" for each in extraction.blocks
    )
    for entry in entries:
        text = None if has_stages or len(entry.items) > 1 else entry.items[0].text
        if text is not None and len(text) <= LARGEST_DOCUMENT and is_bare(text):
            outcomes[entry.id] = ParsedDocument({}, [], [text.strip()], None, None)
        else:
            outcomes[entry.id] = None
            yield entry


def _prepared(document: Document, time: Stopwatch) -> Document:
    """With its trees, and with its text if the user's patterns, which may run away, shape it."""
    _ = document.trees
    if document.parsing.drop_patterns and not document.known_contents:
        _ = document.untrimmed
        try:
            time("documents.drop_pattern")
            _ = document.contents
        finally:
            time(None)
    return document


def _apply(parsers: Mapping[str, Callable[[Document], Any]], document: Document) -> dict[str, Any]:
    return {name: parser(document) for name, parser in parsers.items()}


def _finish(document: Document, by_block: dict[str, Any], how: Parsing) -> ParsedDocument:
    links = [view.links() for view in document.views] if how.reads_links else []
    note = next(filter(None, (part.note for part in document.parts)), None)
    return ParsedDocument(by_block, links, document.dismantle(), document.parts[0].encoding, note)
