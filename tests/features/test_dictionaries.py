from pathlib import Path

import pytest
from builders import blocks_of, extracted
from studies import invent_rows, make_study, run_steps

from corpusmill.corpus.listing import Entry
from corpusmill.errors import UserError
from corpusmill.features.dictionary_files import read_dictionary
from corpusmill.features.extraction import Extraction, extract
from corpusmill.io.items import Item

# Ten words each.
TEXTS = [
    "Happy days, and HAPPINESS; but I am kind of sad.",
    "A kind word is not unhappy. It makes one kind",
]


def rates(tmp_path, name, content, texts=TEXTS):
    (tmp_path / name).write_text(content, encoding="utf-8")
    blocks = blocks_of(dictionaries={"lexicons": read_dictionary(tmp_path / name)})
    entries = [Entry(f"{n}", (Item(f"{n}", text=text),)) for n, text in enumerate(texts)]
    table = extract(entries, Path(), Extraction(blocks=blocks)).features.values["dictionaries"]
    return {name: pytest.approx(own.to_pylist()) for name, own in table.items()}


def test_in_liwcs_format_a_word_counts_for_its_longest_entry(tmp_path):
    dic = "%\n1\tglad\n02\tlow\n3\thedge\n%\nhapp*\t1\nkind\t1\nkind of\t3\nsad\t2\t3\n"
    assert rates(tmp_path, "own.dic", dic) == {
        "glad": [0.2, 0.2],
        "low": [0.1, 0],
        "hedge": [0.2, 0],
    }


@pytest.mark.parametrize(
    "table",
    [
        "term,category,weight\nhapp*,mood,2\nsad,mood,-1.5\nkind,mood,1\n",
        "My list\n\nWord;Category;Score\r\nhapp*;mood;2\r\nSAD;Mood;-1,5\r\n;;\r\nkind;mood;1\r\n",
        "term,mood\nhapp*,2\nsad,-1.5\nkind,x\n",
        "happ*;mood;2\nsad;mood;-1,5\nkind;mood;1\n",
        "happ*\t2\nsad\t-1.5\nkind\t1\n",
    ],
)
def test_a_table_gives_weighted_hits_over_words_however_it_was_saved(tmp_path, table):
    assert rates(tmp_path, "mood.csv", table) == {"mood": [(2 + 2 - 1.5 + 1) / 10, 0.2]}


def test_a_plain_list_is_one_category_whose_phrases_stay_in_a_paragraph(tmp_path):
    texts = ["Kind of you", "kind\n\nof you"]
    assert rates(tmp_path, "hedge.txt", "# mine\nkind of\n\n", texts) == {"hedge": [1 / 3, 0]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dic", "%\n1\tglad\n%\nhappy\t7\n", "line 4: there is no category 7"),
        ("a.csv", "term,weight\nhappy,high\n", 'the weight "high" is not a number'),
        ("a.txt", "sad\n*ness\n", "line 2.*does not end a word"),
        ("a.csv", "Woord;Categorie;Gewicht\nrente*;geld;1,5\n", "line 1.*like the titles"),
        ("a.csv", "Woord,Categorie\nrente,geld\nbank,geld\n", "line 1.*like the titles"),
        ("a.txt", "\n", "has no words"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        rates(tmp_path, name, content)


def test_a_declared_phrase_may_be_a_stem():
    found = extracted(TEXTS, {"glad": {"phrases": ["happ*"]}}).features.values["declared"]
    assert found["glad"].to_pylist() == [2, 0]


def test_a_study_shows_the_commonest_hits_and_follows_its_files(tmp_path):
    rows = invent_rows(60)
    features = {"dictionaries": "pets.txt", "declared": {"pets": {"phrases": "pets.txt"}}}
    make_study(tmp_path, rows, unlabelled=0, features=features, report="full")
    for entry, word in (("kitt*", "kitten"), ("pup*", "puppy")):
        (tmp_path / "pets.txt").write_text(entry)
        outcome, counts = run_steps(tmp_path), [row["text"].split().count(word) for row in rows]
        table = outcome.table("features")
        assert table["pets"].tolist() == counts
        assert f"{word} (100%)" in outcome.report
