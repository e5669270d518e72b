"""Reads a few of the corpus's documents as a run would, but without one."""

from collections.abc import Sequence
from functools import cached_property

from corpusmill.corpus.document import text_of
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.parsing import Parsing
from corpusmill.features.extraction import BlockSettings, Extracted, Extraction, extract
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import BLOCKS
from corpusmill.study_config.model import Config
from corpusmill.workflow.corpus import Corpus

_READ_AT_ONCE = 200


class Reader:
    def __init__(self, corpus: Corpus, config: Config) -> None:
        self.corpus, self.parsing = corpus, Parsing.of(config.documents)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.corpus.entries}

    def words(self, ids: Sequence[str]) -> FeatureSet:
        words = BLOCKS["words"]
        return self._extract(ids, [BlockSettings.of(words, words.settings_type())]).features

    def texts(self, ids: Sequence[str]) -> list[str]:
        """An unreadable document has none."""
        found: dict[str, str] = {}
        for start in range(0, len(ids), _READ_AT_ONCE):
            shard = self._extract(ids[start : start + _READ_AT_ONCE], []).text
            texts = map(text_of, shard.contents.all())
            found |= dict(zip(shard.ids.to_pylist(), texts, strict=True))
        return [found.get(id, "") for id in ids]

    def _extract(self, ids: Sequence[str], blocks: list[BlockSettings]) -> Extracted:
        entries = [self.entries[id] for id in ids]
        return extract(entries, self.corpus.source.root, Extraction(self.parsing, blocks))
