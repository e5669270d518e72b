import pytest
from builders import counts_of, extracted
from sklearn.feature_extraction.text import CountVectorizer
from studies import invent_rows

from corpusmill.features.blocks.words import stop_word_list
from corpusmill.features.terms import merge_counts


def words(text, ngrams=1, **rules):
    return counts_of(extracted([text], ngrams=ngrams, **rules).features.terms["words"])


@pytest.mark.parametrize("longest", [1, 2, 4])
def test_merged_shards_equal_scikit_learns_counts(longest):
    texts = ["", *(row["text"] for row in invent_rows(30))]
    shards = [
        extracted(part, ngrams=longest).features.terms["words"]
        for part in (texts[:9], [], texts[9:])
    ]
    merged = merge_counts(shards, min_documents=2)
    reference = CountVectorizer(ngram_range=(1, longest), min_df=2)
    assert (merged.counts.toarray() == reference.fit_transform(texts).toarray()).all()
    assert merged.vocabulary.to_pylist() == list(reference.get_feature_names_out())


def test_words_are_found_in_any_script():
    assert words("x Y, don’t don't 我爱猫") == {
        "x": 1,
        "y": 1,
        "don't": 2,
        "我": 1,
        "爱": 1,
        "猫": 1,
    }


def test_numbers_can_become_tokens_or_go():
    assert words("12345 3.5 b2", numbers="digits") == {
        "/number5/": 1,
        "/number1/./number1/": 1,
        "b/number1/": 1,
    }
    assert words("12345 3.5 b2", numbers="drop") == {"b2": 1}


def test_stop_words_go_before_stemming_and_ngrams():
    found = words("Die Katzen und Hunde", 2, stop_words=stop_word_list("de"), stem="de")
    assert found == {"katz": 1, "hund": 1, "katz hund": 1}


def test_stop_words_may_be_a_file(tmp_path):
    (tmp_path / "stop.txt").write_text("The, Don’t\nof\n")
    assert stop_word_list(str(tmp_path / "stop.txt")) == ["don't", "of", "the"]
