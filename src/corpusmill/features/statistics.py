"""The `statistics` block: length, readability, punctuation and pronouns."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import BoolArray, Column, FloatArray, IntArray, Sparse, divide
from corpusmill.features.terms import tally
from corpusmill.features.tokens import END_OF_PARAGRAPH, END_OF_PART, Tokens, encode

_PER_WORD = {
    "punctuation_rate": r"^\p{P}+$",
    "comma_rate": "^[,，、،]$",
    "question_rate": "^[?？؟]$",
    "exclamation_rate": "^[!！]$",
    "number_rate": r"^\p{N}[\p{N}.,]*$",
    "capitalised_rate": r"^\p{Lu}",
    "upper_case_rate": r"^\p{Lu}\p{Lu}+$",
    "first_person_rate": r"(?i)^(i|me|my|mine|myself|we|us|our|ours|ourselves)('\w+)?$",
    "second_person_rate": r"(?i)^(you|your|yours|yourself|yourselves)('\w+)?$",
    "third_person_rate": r"(?i)^(he|him|his|she|her|hers|they|them|their|theirs"
    r"|himself|herself|themselves)('\w+)?$",
}
NAMES = (
    *("character_count", "word_count", "sentence_count", "syllable_count"),
    *("characters_per_word", "syllables_per_word", "words_per_sentence", "type_token_ratio"),
    *("flesch_reading_ease", "flesch_kincaid_grade", *_PER_WORD),
)

_ABBREVIATION = r"^(\p{Lu}|(\p{L}\.)+\p{L}|(?i:mr|mrs|ms|dr|prof|st|vs|jr|sr))$"
_VOWELS = re.compile("[aeiouyà-æè-ïò-öø-ýāăąēėęěīıōőœūůűαεηιουωάέήίόύώ]+|[аеёиоуыэюяіїє]")
# The e of "make", "makes" and "baked", but not of "table", "boxes" or "wanted".
_SILENT_E = re.compile(r"(?:[^aeiouyl]e|[^aeiouyscxzgl]es|[^aeiouytdl]ed|[aeiouylr]le[sd]?)$")
_SOUNDED_E = re.compile(r"(?:[cs]hes|[bcdfgkpt]re[sd]?)$")


def syllables(word: str) -> int:
    """An estimate from a lower-case word's runs of vowels, with English's silent final e."""
    silent = "e" in word[-2:] and bool(_SILENT_E.search(word)) and not _SOUNDED_E.search(word)
    return max(1, len(_VOWELS.findall(word)) - silent)


def text_statistics(tokens: Tokens) -> dict[str, Column]:
    """Means and rates are missing for a document that has no words."""
    counts = tally(tokens.documents, tokens.codes, (tokens.n_documents, len(tokens.distinct)))

    def total(per_segment: IntArray | BoolArray) -> IntArray:
        return counts @ per_segment.astype(np.int64)

    def per_word(totals: IntArray) -> FloatArray:
        return divide(totals, words, np.nan)

    lengths = pc.utf8_length(tokens.distinct).to_numpy()
    words, sentences = total(tokens.is_word), _sentences(tokens)
    beats = np.fromiter(map(syllables, tokens.lower_list), int, len(tokens.distinct))
    syllable_count = total(beats * tokens.is_word)
    word_length, sentence_length = per_word(syllable_count), divide(words, sentences, np.nan)
    values = {
        "character_count": total(lengths * tokens.matching(r"[^\s\p{Z}\p{C}]")),
        "word_count": words,
        "sentence_count": sentences,
        "syllable_count": syllable_count,
        "characters_per_word": per_word(total(lengths * tokens.is_word)),
        "syllables_per_word": word_length,
        "words_per_sentence": sentence_length,
        "type_token_ratio": per_word(_distinct_words(tokens, counts)),
        "flesch_reading_ease": 206.835 - 1.015 * sentence_length - 84.6 * word_length,
        "flesch_kincaid_grade": 0.39 * sentence_length + 11.8 * word_length - 15.59,
        **{name: per_word(total(tokens.matching(pattern))) for name, pattern in _PER_WORD.items()},
    }
    return {name: pa.array(values[name], mask=np.isnan(values[name])) for name in NAMES}


def _distinct_words(tokens: Tokens, counts: Sparse) -> IntArray:
    kinds, places = encode(tokens.lower)
    words = np.flatnonzero(tokens.is_word)
    return np.diff((counts @ tally(words, places[words], (len(places), len(kinds)))).indptr)


def _sentences(tokens: Tokens) -> IntArray:
    """A sentence ends at a stop or a blank line. ICU's rules miss both in lower-case text."""

    def mask(pattern: str) -> BoolArray:
        return tokens.matching(pattern)[tokens.codes]

    ends = mask(f"^[.!?…。！？؟।{END_OF_PARAGRAPH}{END_OF_PART}]$")
    ends[1:] &= ~(mask(r"^\.$")[1:] & mask(_ABBREVIATION)[:-1])
    opens = np.diff(np.cumsum(ends, dtype=np.int32)[tokens.words], prepend=-1) > 0
    return np.bincount(tokens.documents[tokens.words[opens]], minlength=tokens.n_documents)
