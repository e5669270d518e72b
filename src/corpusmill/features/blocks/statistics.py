"""The `statistics` block: length, readability, punctuation and pronouns."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import BoolArray, Column, FloatArray, IntArray, Sparse, divide
from corpusmill.config.features import Features
from corpusmill.features.block import Batch, Block, Context, NoSettings, Part, Parts
from corpusmill.features.terms import tally, tally_stream
from corpusmill.features.tokens import Tokens, matching

_MARKS = {
    "punctuation_rate": r"^\p{P}+$",
    "comma_rate": "^[,，、،]$",
    "question_rate": "^[?？؟]$",
    "exclamation_rate": "^[!！]$",
}
_SHAPES = {
    "number_rate": r"^\p{N}[\p{N}.,]*$",
    "capitalised_rate": r"^\p{Lu}",
    "upper_case_rate": r"^\p{Lu}\p{Lu}+$",
}
_PRONOUNS = {
    "first_person_rate": "i|me|my|mine|myself|we|us|our|ours|ourselves",
    "second_person_rate": "you|your|yours|yourself|yourselves",
    "third_person_rate": "he|him|his|she|her|hers|they|them|their|theirs"
    "|himself|herself|themselves",
}
NAMES = (
    *("character_count", "word_count", "sentence_count", "syllable_count"),
    *("characters_per_word", "syllables_per_word", "words_per_sentence", "type_token_ratio"),
    *("flesch_reading_ease", "flesch_kincaid_grade", *_MARKS, *_SHAPES, *_PRONOUNS),
)
ENGLISH_ONLY = (
    *("syllable_count", "syllables_per_word", "flesch_reading_ease", "flesch_kincaid_grade"),
    *_PRONOUNS,
)

_ABBREVIATION = r"^(\p{Lu}|(\p{L}\.)+\p{L}|(?i:mr|mrs|ms|dr|prof|st|vs|jr|sr))$"
_VISIBLE = r"[^\s\p{Z}\p{C}]"
_STOP = "^[.!?…。！？؟।]$"
_VOWELS = "[aeiouyà-æè-ïò-öø-ýāăąēėęěīıōőœūůűαεηιουωάέήίόύώ]+|[аеёиоуыэюяіїє]"
# The e of "make", "makes" and "baked", but not of "table", "boxes" or "wanted".
_SILENT_E = r"(?:[^aeiouyl]e|[^aeiouyscxzgl]es|[^aeiouytdl]ed|[aeiouylr]le[sd]?)$"
_SOUNDED_E = r"(?:[cs]hes|[bcdfgkpt]re[sd]?)$"


class StatisticsBlock(Block[NoSettings]):
    name = "statistics"
    parts = {"statistics": Part("table", 0.02)}
    evidence, family = "text", "values"

    def is_auto(self, study: Context) -> bool:
        return True

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        return {"statistics": text_statistics(batch.tokens)}

    def describe(self, features: Features) -> str:
        return "text statistics"


def syllables(words: Column) -> IntArray:
    """An estimate from lower-case words' runs of vowels, with English's silent final e."""
    silent = matching(words, _SILENT_E)
    silent[silent] = ~matching(words.filter(silent), _SOUNDED_E)
    return np.maximum(1, pc.count_substring_regex(words, _VOWELS).to_numpy() - silent)


def text_statistics(tokens: Tokens) -> dict[str, Column]:
    """A column for each of `NAMES`. Means and rates are null for a document with no words."""
    counts = tally_stream(tokens.codes, tokens.documents, len(tokens.distinct))

    def total(per_segment: IntArray | BoolArray) -> IntArray:
        some = np.flatnonzero(per_segment)
        if len(some) < len(per_segment) / 2:
            return counts[:, some] @ per_segment[some].astype(np.int64)
        return counts @ per_segment.astype(np.int64)

    def per_word(totals: IntArray) -> FloatArray:
        return divide(totals, words, np.nan)

    lengths = pc.utf8_length(tokens.distinct).to_numpy()
    words, sentences = total(tokens.is_word), _sentences(tokens)
    letters, (kinds, of_segment) = total(lengths * tokens.is_word), tokens.kinds
    syllable_count = total(np.append(syllables(kinds), 0)[of_segment])
    word_length, sentence_length = per_word(syllable_count), divide(words, sentences, np.nan)
    values = {
        "character_count": letters + total(lengths * tokens.matching(_VISIBLE, ~tokens.is_word)),
        "word_count": words,
        "sentence_count": sentences,
        "syllable_count": syllable_count,
        "characters_per_word": per_word(letters),
        "syllables_per_word": word_length,
        "words_per_sentence": sentence_length,
        "type_token_ratio": per_word(_distinct_words(tokens, counts)),
        "flesch_reading_ease": 206.835 - 1.015 * sentence_length - 84.6 * word_length,
        "flesch_kincaid_grade": 0.39 * sentence_length + 11.8 * word_length - 15.59,
        **{name: per_word(total(counted)) for name, counted in _rated(tokens)},
    }
    return {name: pa.array(values[name], mask=np.isnan(values[name])) for name in NAMES}


def _rated(tokens: Tokens) -> Iterator[tuple[str, BoolArray]]:
    """The segments that each rate counts."""

    def pronouns(words: str, among: BoolArray | None = None) -> BoolArray:
        return tokens.matching(rf"(?i)^({words})('\w+)?$", among)

    any_pronoun = pronouns("|".join(_PRONOUNS.values()))
    yield from ((name, tokens.matching(each, ~tokens.is_word)) for name, each in _MARKS.items())
    yield from ((name, tokens.matching(each)) for name, each in _SHAPES.items())
    yield from ((name, pronouns(each, any_pronoun)) for name, each in _PRONOUNS.items())


def _distinct_words(tokens: Tokens, counts: Sparse) -> IntArray:
    kinds, places = tokens.kinds
    words = np.flatnonzero(tokens.is_word)
    by_kind = tally(places[words], words, (len(kinds), len(places))) @ counts.T
    return np.bincount(by_kind.indices, minlength=counts.shape[0]).astype(np.int32)


def _sentences(tokens: Tokens) -> IntArray:
    """A sentence ends at a stop or a blank line. ICU's rules miss both in lower-case text."""
    marks = ~tokens.is_word
    stops = np.flatnonzero(tokens.matching(_STOP, marks).take(tokens.codes))
    before = tokens.codes[stops - 1]
    comes_before = np.bincount(before, minlength=len(marks)) > 0
    is_abbreviated = (
        tokens.matching(r"^\.$", marks)[tokens.codes[stops]]
        & tokens.matching(_ABBREVIATION, comes_before)[before]
    )
    # The first word after each end opens a sentence.
    opens = np.zeros(len(tokens.words) + 1, dtype=bool)
    for ends in (stops[~is_abbreviated], tokens.paragraphs):
        opens[tokens.words.searchsorted(ends)] = True
    return np.diff(np.flatnonzero(opens).searchsorted(tokens.words.searchsorted(tokens.documents)))
