from importlib.util import find_spec

import pytest
from builders import counts_of
from needs import need
from sklearn.feature_extraction.text import CountVectorizer
from studies import check, make_study

from corpusmill import extras
from corpusmill.corpus.document import Document
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import read_part
from corpusmill.errors import UserError
from corpusmill.features.blocks.characters import count_characters
from corpusmill.features.blocks.linguistic import count_linguistic
from corpusmill.features.blocks.markup import count_markup
from corpusmill.features.blocks.url import count_urls
from corpusmill.features.blocks.words import WordRules
from corpusmill.features.blocks.zones import count_zones, zone_texts

PAGE = """<!doctype html><title>Tea shop</title><meta property="og:type" content="it's">
<h1 class="big productTitle md:w-1/2">Green tea</h1><h2 id=2nd class=big>Black</h2>
<div class=badge><a href="https://label.example/x">Answer</a></div>
<a href="//shop.example/a">Buy now</a><a href="/b">Help</a><input type=search data-x>"""


def page(**options):
    return Document("a", [read_part(PAGE, "html")], Parsing(**options))


def zones_of(document):
    return count_zones([zone_texts(document)], WordRules())


def test_character_ngrams_equal_scikit_learns():
    texts = ["A café, a cat!", "", "我爱猫 cat"]
    reference = CountVectorizer(analyzer="char_wb", ngram_range=(1, 4))
    counts = reference.fit_transform(texts).toarray()
    for row, own in enumerate(counts):
        expected = {
            term: n for term, n in zip(reference.get_feature_names_out(), own, strict=True) if n
        }
        assert counts_of(count_characters(texts, 4), row) == expected


def test_zones_are_counted_apart_and_no_ngram_spans_two_elements():
    zones = {name: set(counts_of(each)) for name, each in zones_of(page()).items()}
    assert zones["title"] == {"title: tea", "title: shop", "title: tea shop"}
    assert zones["headings"] == {
        "heading: green",
        "heading: tea",
        "heading: green tea",
        "heading: black",
    }
    assert "link: buy now" in zones["link_texts"]


def test_each_markup_feature_is_the_selector_that_counts_it():
    counts = count_markup(page())
    assert {
        ".big": 2,
        "a": 3,
        "a[href*='//shop.example']": 1,
        "[class*=product i]": 1,
    }.items() <= counts.items()
    assert counts == {selector: len(list(page().select(selector))) for selector in counts}


def test_what_is_dropped_from_the_text_reaches_no_other_block():
    dropped = page(drop=".badge")
    assert not [name for name in count_markup(dropped) if "badge" in name or "label" in name]
    assert "link: answer" not in counts_of(zones_of(dropped)["link_texts"])
    assert counts_of(zones_of(page(keep="h2"))["headings"]) == {"heading: black": 1}


def test_an_address_is_cut_into_its_parts():
    terms = count_urls(["https://Blog.example.org/2024/caf%C3%A9?id=7", ""])
    assert {"host: blog", "path: café", "path: 0000", "query: id", "depth: 2"} <= counts_of(
        terms
    ).keys()
    assert counts_of(terms, 1) == {}


def test_a_real_spacy_model_gives_tags_and_entities():
    need(find_spec("en_core_web_sm"), "spaCy's model en_core_web_sm is not installed")
    counts = counts_of(
        count_linguistic(["The company sold a factory in New York."], "en_core_web_sm")
    )
    assert {"pos: DET NOUN": 2, "entity: GPE": 1, "GPE: new york": 1}.items() <= counts.items()


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r'pip install "\.\[linguistic\]"'):
        check(make_study(tmp_path, features={"use": ["linguistic"]}))


def test_an_accent_counts_the_same_in_a_zone_however_it_was_typed():
    titled = Document("a", [read_part("<title>Cafe\u0301</title>", "html")])
    assert counts_of(zones_of(titled)["title"]) == {"title: café": 1}
