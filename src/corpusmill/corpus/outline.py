"""The size, kind and language of a corpus, which is all that `auto` goes by."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corpusmill.corpus.document import Document, Part
from corpusmill.corpus.loading import load_part
from corpusmill.io.items import Item, Unreadable

_ITEMS_LOOKED_AT = 200
# Of a document that is looked at: the source that is kept, and the text that tells its language.
_MOST_SOURCE, _MOST_TEXT = 500_000, 2000
_MOST_FOREIGN, _SURE = 0.1, 0.9


@dataclass(frozen=True)
class Outline:
    # In bytes, estimated from a sample.
    size: int = 0
    has_pages: bool = False
    sample: Sequence[Part] = ()

    @cached_property
    def texts(self) -> list[str]:
        texts = []
        for part in self.sample:
            with suppress(Unreadable):
                # A copy, so that its tree does not outlive this line.
                texts.append(Document("", [Part(part.source, part.form)]).text)
        return texts

    @cached_property
    def is_english(self) -> bool:
        """Whether nine in ten are, of the documents whose language is clear."""
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        guesses = (identifier.classify(text[:_MOST_TEXT]) for text in self.texts if text)
        clear = [language for language, probability in guesses if probability > _SURE]
        return sum(language != "en" for language in clear) <= _MOST_FOREIGN * len(clear)


def outline_of(items: Sequence[Item], root: Path) -> Outline:
    sample = items[:: len(items) // _ITEMS_LOOKED_AT + 1]
    size, parts = 0, []
    for item in sample:
        with suppress(Unreadable):
            part = load_part(item, root)
            size += len(part.source)
            parts.append(Part(part.source[:_MOST_SOURCE], part.form))
    has_pages = sum(part.form == "html" for part in parts) > len(sample) / 10
    return Outline(size * len(items) // max(len(sample), 1), has_pages, parts)
