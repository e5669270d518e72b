import pyarrow as pa
import pytest
from builders import extracted

from corpusmill.features.blocks.statistics import syllables


def statistics(text):
    columns = extracted([text, "Another one."]).features.values["statistics"]
    return {name: column[0].as_py() for name, column in columns.items()}


def test_statistics_equal_a_count_by_hand():
    found = statistics("The cat sat. I saw the\nyellow cat, Mr. Wood!")
    expected = {
        "word_count": 10,
        "sentence_count": 2,
        "syllable_count": 11,
        "character_count": 35,
        "characters_per_word": 3.1,
        "type_token_ratio": 0.8,
        "flesch_reading_ease": 206.835 - 1.015 * 5 - 84.6 * 1.1,
        "flesch_kincaid_grade": 0.39 * 5 + 11.8 * 1.1 - 15.59,
        "punctuation_rate": 0.4,
        "first_person_rate": 0.1,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("text", ["so it goes . it ends", "<p>a heading<p>some text", "好。很好"])
def test_sentences_end_at_stops_and_blocks(text):
    assert statistics(text)["sentence_count"] == 2


def test_an_empty_document_has_counts_but_no_means():
    found = statistics("")
    assert (found["word_count"], found["words_per_sentence"]) == (0, None)


@pytest.mark.parametrize(
    ("word", "count"),
    [
        ("the", 1),
        ("make", 1),
        ("baked", 1),
        ("while", 1),
        ("table", 2),
        ("boxes", 2),
        ("wanted", 2),
        ("watches", 2),
        ("beautiful", 3),
        ("readability", 5),
    ],
)
def test_syllables(word, count):
    assert syllables(pa.array([word])).tolist() == [count]
