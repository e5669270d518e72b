"""The `characters` block: character n-grams within words, which a space opens and closes."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import PositiveInt

from corpusmill.arrays import offsets
from corpusmill.config.features import Features, Pruning
from corpusmill.config.section import Section
from corpusmill.features.block import Batch, Block, Context, Member, Parts, naive_bayes_member
from corpusmill.features.terms import TermCounts, count_ngrams, tally
from corpusmill.features.tokens import encode, plain

# They pay on short texts, where words are few. Their cost grows with all the text.
_MOST_BYTES = 20_000_000


class Characters(Pruning):
    ngrams: PositiveInt = 5


class _Settings(Section):
    ngrams: PositiveInt


class CharactersBlock(Block[_Settings]):
    name = "characters"
    section, settings_type = Characters, _Settings
    fitting_cost = 2
    evidence, family = "text", None

    def is_auto(self, study: Context) -> bool:
        return self.name in study.features.model_fields_set or study.outline.size <= _MOST_BYTES

    def settings(self, study: Context) -> _Settings:
        return _Settings(ngrams=study.features.section(Characters).ngrams)

    def extract(self, batch: Batch, settings: _Settings) -> Parts:
        return {"characters": count_characters(batch.texts, settings.ngrams)}

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        yield from super().members(of_classes=of_classes)
        if of_classes:
            yield naive_bayes_member(self.name)

    def describe(self, features: Features) -> str:
        return f"character 1–{features.section(Characters).ngrams}-grams"


def count_characters(texts: Sequence[str], longest: int) -> TermCounts:
    """Each distinct word is cut up once; a product then gives the documents' counts."""
    lists = pa.array([plain(text).lower().split() for text in texts], pa.list_(pa.string()))
    words, codes = encode(lists.flatten())
    in_documents = tally(pc.list_parent_indices(lists).to_numpy(), codes, (len(texts), len(words)))

    padded = "".join(f" {word} " for word in words.to_pylist())
    points, units = encode(pa.array(np.frombuffer(padded.encode("utf-32-le"), dtype=np.uint32)))
    lengths = pc.utf8_length(words).to_numpy() + 2
    starts = offsets(lengths)
    letters = pa.array(list(map(chr, points.to_pylist())), pa.string())
    in_words = count_ngrams(letters, units, starts, starts, longest, joiner="")
    return TermCounts(in_words.vocabulary, in_documents @ in_words.counts, in_documents @ lengths)
