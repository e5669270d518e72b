"""The `statistics` block: length, readability, punctuation and pronouns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import BoolArray, Column, FloatArray, IntArray, Sparse, divide, owners
from corpusmill.features.terms import tally
from corpusmill.features.tokens import Tokens, matching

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
_STOP = "^[.!?…。！？؟।]$"
_VOWELS = "[aeiouyà-æè-ïò-öø-ýāăąēėęěīıōőœūůűαεηιουωάέήίόύώ]+|[аеёиоуыэюяіїє]"
# The e of "make", "makes" and "baked", but not of "table", "boxes" or "wanted".
_SILENT_E = r"(?:[^aeiouyl]e|[^aeiouyscxzgl]es|[^aeiouytdl]ed|[aeiouylr]le[sd]?)$"
_SOUNDED_E = r"(?:[cs]hes|[bcdfgkpt]re[sd]?)$"


def syllables(words: Column) -> IntArray:
    """An estimate from lower-case words' runs of vowels, with English's silent final e."""
    silent = matching(words, _SILENT_E) & ~matching(words, _SOUNDED_E)
    return np.maximum(1, pc.count_substring_regex(words, _VOWELS).to_numpy() - silent)


def text_statistics(tokens: Tokens) -> dict[str, Column]:
    """Means and rates are missing for a document that has no words."""
    shape = (len(tokens.documents) - 1, len(tokens.distinct))
    counts = tally(owners(tokens.documents), tokens.codes, shape).astype(np.int64)

    def total(per_segment: IntArray | BoolArray) -> IntArray:
        return counts @ per_segment.astype(np.int64)

    def per_word(totals: IntArray) -> FloatArray:
        return divide(totals, words, np.nan)

    lengths = pc.utf8_length(tokens.distinct).to_numpy()
    words, sentences = total(tokens.is_word), _sentences(tokens)
    kinds, of_segment = tokens.kinds
    syllable_count = total(np.append(syllables(kinds), 0)[of_segment])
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
    kinds, places = tokens.kinds
    words = np.flatnonzero(tokens.is_word)
    return np.diff((counts @ tally(words, places[words], (len(places), len(kinds)))).indptr)


def _sentences(tokens: Tokens) -> IntArray:
    """A sentence ends at a stop or a blank line. ICU's rules miss both in lower-case text."""
    stops = np.flatnonzero(tokens.matching(_STOP).take(tokens.codes))
    is_abbreviated = (
        tokens.matching(r"^\.$")[tokens.codes[stops]]
        & tokens.matching(_ABBREVIATION)[tokens.codes[stops - 1]]
    )
    # The first word after each end opens a sentence.
    opens = np.zeros(len(tokens.words) + 1, dtype=bool)
    for ends in (stops[~is_abbreviated], tokens.paragraphs):
        opens[tokens.words.searchsorted(ends)] = True
    return np.diff(np.flatnonzero(opens).searchsorted(tokens.words.searchsorted(tokens.documents)))
