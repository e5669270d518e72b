"""The `words` block: word n-grams."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import PositiveInt

from corpusmill.config.features import Features, Pruning
from corpusmill.config.section import Scale, Section
from corpusmill.features.block import (
    Batch,
    Block,
    Context,
    Member,
    Parts,
    PreprocessingConfig,
    naive_bayes_member,
)
from corpusmill.features.terms import TermCounts, count_ngrams
from corpusmill.features.tokens import Tokens, encode, for_cutting
from corpusmill.io.decoding import decode

_DIGITS = re.compile(r"\d+")
_WEIGHTINGS = {
    "tfidf": "weighted by sublinear tf-idf",
    "tfidf_log2": "weighted by tf × log2(N/df)",
    "binary": "as present or absent",
    "count": "as counts",
    "frequency": "as relative frequencies",
}


class WordRules(Section):
    """How a text becomes word n-grams."""

    ngrams: PositiveInt = 2
    stop_words: list[str] | str | None = None
    stem: str | None = None
    numbers: Literal["keep", "digits", "drop"] = "keep"


class Words(Pruning, WordRules):
    pass


class WordsBlock(Block[WordRules]):
    name = "words"
    section, settings_type = Words, WordRules
    fitting_cost = 2
    is_plain = is_content = has_examples = may_leak = True
    evidence = "text"

    def is_auto(self, study: Context) -> bool:
        return True

    def settings(self, study: Context) -> WordRules:
        return word_rules(study)

    def extract(self, batch: Batch, settings: WordRules) -> Parts:
        return {"words": count_words(batch.tokens, settings)}

    def preprocessing(self, features: Features, scale: Scale) -> PreprocessingConfig:
        # With an encoder there is a model even where a few labels leave no word.
        is_strict = "embeddings" not in features.blocks
        return replace(super().preprocessing(features, scale), is_strict=is_strict)

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        yield from super().members(of_classes=of_classes)
        if of_classes:
            yield naive_bayes_member(self.name)
            yield Member(
                "words, nbsvm",
                ["words"],
                "nbsvm",
                {"C": [0.03], "beta": [0.5], "class_weight": ["balanced"]},
            )

    def describe(self, features: Features) -> str:
        words = features.section(Words)
        notes = [
            _WEIGHTINGS[words.weighting],
            *(["stemmed"] if words.stem else []),
            *(["without stop words"] if words.stop_words else []),
            *([f"the {words.max_terms:,} commonest only"] if words.max_terms else []),
        ]
        unit = "words" if words.ngrams == 1 else f"word 1–{words.ngrams}-grams"
        return f"{unit} ({', '.join(notes)})"

    def paths(self, features: Features) -> list[Path]:
        given = features.section(Words).stop_words
        return [Path(given)] if given and isinstance(given, str) else []


def word_rules(study: Context) -> WordRules:
    words, origin = study.features.section(Words), study.origin
    stop_words = stop_word_list(words.stop_words) if words.stop_words else []
    if stop_words is None:
        raise origin.mistake(
            ("features", "words", "stop_words"),
            f'is "{words.stop_words}", which is neither a file nor a known language.\n'
            "Give a two-letter code such as en or de, a file of words, or a list in [brackets].",
        )
    stem = words.stem and words.stem.lower()
    if stem and not can_stem(stem):
        raise origin.mistake(
            ("features", "words", "stem"),
            f'is "{words.stem}", for which there is no stemmer.\n'
            "Give a two-letter code such as en, de, es, fr or ru, or remove the key.",
        )
    return WordRules(ngrams=words.ngrams, stop_words=stop_words, stem=stem, numbers=words.numbers)


def count_words(tokens: Tokens, rules: WordRules) -> TermCounts:
    """Stop words and dropped numbers are taken out first, so n-grams close over them."""
    units, of_segment = tokens.kinds
    if rules.stop_words or rules.stem or rules.numbers != "keep":
        units, of_kind = encode(pa.array(_terms(units.to_pylist(), rules), pa.string()))
        of_segment = np.append(of_kind, np.int32(-1))[of_segment]
    codes = of_segment.take(tokens.codes)
    kept = np.flatnonzero(codes >= 0)
    documents, parts = (kept.searchsorted(each) for each in (tokens.documents, tokens.parts))
    return count_ngrams(units, codes.take(kept), documents, parts, rules.ngrams)


def _terms(words: list[str | None], rules: WordRules) -> list[str | None]:
    """The term that each distinct word counts as, if any."""
    if stop_words := set(rules.stop_words or ()):
        words = [None if word in stop_words else word for word in words]
    if rules.stem:
        import Stemmer

        stem = Stemmer.Stemmer(rules.stem).stemWord
        words = [word and (stem(word) or word) for word in words]
    if rules.numbers == "digits":
        return [word and _DIGITS.sub(lambda run: f"/number{len(run[0])}/", word) for word in words]
    if rules.numbers == "drop":
        return [word if word and any(map(str.isalpha, word)) else None for word in words]
    return words


def stop_word_list(given: list[str] | str) -> list[str] | None:
    """The words of a list, a file or a language, as the tokeniser spells them. None if unknown."""
    if isinstance(given, str) and Path(given).is_file():
        given = [decode(Path(given).read_bytes()).text.replace(",", " ")]
    elif isinstance(given, str):
        import stopwordsiso

        if not stopwordsiso.has_lang(given.lower()):
            return None
        given = list(stopwordsiso.stopwords(given.lower()))
    return sorted({word for entry in given for word in for_cutting(entry).lower().split()})


def can_stem(language: str) -> bool:
    import Stemmer

    try:
        Stemmer.Stemmer(language)
    except (KeyError, UnicodeError):
        return False
    return True
