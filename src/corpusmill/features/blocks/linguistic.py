"""The `linguistic` block: parts of speech and named entities, from a spaCy model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from corpusmill.config.features import Features, Pruning
from corpusmill.config.section import Section
from corpusmill.errors import UserError
from corpusmill.extras import require_extra
from corpusmill.features.block import Batch, Block, Context, Parts
from corpusmill.features.terms import TermCounts, count_named
from corpusmill.io.files import file_digest
from corpusmill.io.items import digest
from corpusmill.progress import track

_LONGEST_TAG_RUN = 3
# spaCy's memory grows with the length of a text, so a long one is cut at white space.
_PIECE = re.compile(r".{1,20000}(?=\s|\Z)|.{20000}", re.DOTALL)


class Linguistic(Pruning):
    model: str = "en_core_web_sm"


class _Settings(Section):
    model: str


class LinguisticBlock(Block[_Settings]):
    name = "linguistic"
    section, settings_type = Linguistic, _Settings
    libraries = ("spacy",)
    is_slow, minutes = True, 30
    evidence = "text"

    def paths(self, features: Features) -> list[Path]:
        return [Path(features.section(Linguistic).model)]

    def settings(self, study: Context) -> _Settings:
        check_model(model := study.features.section(Linguistic).model)
        return _Settings(model=model)

    def digest(self, settings: _Settings) -> str:
        return model_digest(settings.model)

    def extract(self, batch: Batch, settings: _Settings) -> Parts:
        return {"linguistic": count_linguistic(batch.texts, settings.model)}

    def describe(self, features: Features) -> str:
        return f"parts of speech and named entities (spaCy, {features.section(Linguistic).model})"


def check_model(model: str) -> None:
    require_extra("linguistic", "spacy")
    if not (Path(model).is_dir() or (model.isidentifier() and find_spec(model))):
        raise UserError(
            f'features.linguistic.model is "{model}", which is not installed.\n'
            f"Run: python -m spacy download {model}"
        )


def model_digest(model: str) -> str:
    """A hash of a folder's files, or of an installed model's description, which has its version."""
    spec = None if Path(model).is_dir() else find_spec(model)
    files = [Path(spec.origin or "").with_name("meta.json")] if spec else Path(model).rglob("*")
    return digest("".join(map(file_digest, sorted(files))).encode())


def count_linguistic(texts: Sequence[str], model: str) -> TermCounts:
    counts: list[Counter[str]] = [Counter() for _ in texts]
    pieces = (
        (piece, row)
        for row, text in enumerate(track(texts, "document"))
        for piece in _PIECE.findall(text)
    )
    for parsed, row in _pipeline(model).pipe(pieces, as_tuples=True, batch_size=16):
        counts[row].update(_terms(parsed))
    return count_named(counts)


@cache
def _pipeline(model: str) -> Any:
    check_model(model)
    import spacy

    return spacy.load(model, exclude=["parser", "lemmatizer"])


def _terms(parsed: Any) -> Iterator[str]:
    tags = [token.pos_ or token.tag_ for token in parsed if not token.is_space]
    for length in range(1, _LONGEST_TAG_RUN + 1):
        for start in range(len(tags) - length + 1):
            yield f"pos: {' '.join(tags[start : start + length])}"
    for entity in parsed.ents:
        yield f"entity: {entity.label_}"
        yield f"{entity.label_}: {' '.join(entity.text.lower().split())}"
