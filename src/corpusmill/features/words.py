"""The `words` block: word n-grams."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusmill.config.features import WordRules
from corpusmill.corpus.decoding import decode
from corpusmill.features.terms import TermCounts, count_ngrams
from corpusmill.features.tokens import Tokens, encode, segments

_DIGITS = re.compile(r"\d+")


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
        given = [decode(Path(given).read_bytes()).replace(",", " ")]
    elif isinstance(given, str):
        import stopwordsiso

        if not stopwordsiso.has_lang(given.lower()):
            return None
        given = list(stopwordsiso.stopwords(given.lower()))
    return sorted({"".join(segments(word)).lower() for entry in given for word in entry.split()})


def can_stem(language: str) -> bool:
    import Stemmer

    try:
        Stemmer.Stemmer(language)
    except (KeyError, UnicodeError):
        return False
    return True
