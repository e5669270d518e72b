import pytest
from office import read_one
from studies import invent_rows, make_study, run_steps

from corpusmill.config.declared import Declared
from corpusmill.corpus.document import Document
from corpusmill.corpus.parts import read_part
from corpusmill.features.blocks.declared_measurers import measurers
from corpusmill.features.tokens import segments, tokenise
from corpusmill.io.skipping import reason_to_skip


def words_of(source, form=None):
    return " ".join(Document("a", [read_part(source, form)]).text.split())


def test_a_shadow_root_is_read_and_a_template_is_not():
    inner = (
        '<x-b><template shadowrootmode="closed"><p>c</p><template>no</template></template></x-b>'
    )
    assert (
        words_of(f'<p>a</p><x-a><template shadowrootmode="open"><p>b</p>{inner}</template></x-a>')
        == "a b c"
    )


def test_xhtmls_empty_elements_end_where_they_start():
    head = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a/b.js"/></head>'
    assert words_of(f"{head}<body><p>a</p><textarea /><p>b</p></body></html>") == "a b"


@pytest.mark.parametrize(
    ("inner", "number"),
    [
        ('<span style="display:none">7004</span>27,994', 27994),
        ('<i hidden>1</i>27,994<b style="color:red; DISPLAY: none">0</b>', 27994),
        ("Price: <span hidden>5</span>", 5),
    ],
)
def test_a_number_is_the_one_that_is_shown_but_hidden_text_stays_text(inner, number):
    document = Document("a", [read_part(f'<p class="n">{inner}</p>', "html")])
    assert measurers({"n": Declared(number=".n")})["n"].value(document) == number
    assert document.text != "27,994"


def test_what_wget_saves_beside_pages_is_skipped():
    for name in ("style.css?ver=6.4.1", "app.js@v=2.1", "a.png%3Fw=3", "style.css.1"):
        assert reason_to_skip(name), name
    for name in ("index.html?img=a.png", "view.php?a.png.html", "ana@site.example", "report.1"):
        assert reason_to_skip(name) is None


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('the won<lb break="no"/>derful<lb/>house', "the wonderful house"),
        ('won-\n  <pb break="no"/>\n <lb/>derful', "wonderful"),
        ("<hi>I</hi>t <hi>w</hi><hi>as</hi><note>so</note>", "It was so"),
        ("t<choice><sic>eh</sic><corr>he</corr></choice> end", "the end"),
    ],
)
def test_teis_words_are_whole(body, text):
    assert words_of(f"<TEI><text><p>{body}</p><p>b</p></text></TEI>", "xml") == f"{text} b"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("fish &amp; chips &#8364;5 &nothing; a&b", "fish & chips €5 &nothing; a&b"),
        ("good<br />if x<y then I loved it", "good if x<y then I loved it"),
        ("<p>I <3 <b>it</b><img src=a> <a href='x'>so</a>", "I <3 it so"),
        ("thanks <user><br>if a<z and c>d", "thanks <user> if a<z and c>d"),
        ("Server: the waiter was rude\nDate: Friday\nFood: fine", None),
    ],
)
def test_a_cell_keeps_all_of_its_text(cell, text):
    assert words_of(cell) == (text or " ".join(cell.split()))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("did _not_ __want it__ snake_case", "did not want it snake_case"),
        ("L’histoire qu'il d'été dell'arte", "L histoire qu il d été dell arte"),
        ("don't O'Brien c'mon all's", "don't O'Brien c'mon all's"),
        ("\u202bשלום עולם\u202c won\u200bder\u2060ful\u200d", "שלום עולם wonderful"),
        ("ﬁrſt می\u200cخواهم", "first می\u200cخواهم"),
    ],
)
def test_a_word_is_the_same_however_books_and_languages_dress_it(text, words):
    tokens = tokenise([[[text]]])
    assert tokens.distinct.take(tokens.codes[tokens.words]).to_pylist() == words.split()
    assert " ".join(segments(text)).split() == words.split()


def test_keep_that_matches_nothing_on_one_labelled_page_has_a_finding(tmp_path):
    study = make_study(tmp_path, invent_rows(30), documents={"path": "pages", "keep": "p"})
    (study / "pages/003.html").write_text("<div>purr</div>")
    [finding] = run_steps(study).findings("unreadable")
    assert finding["ids"] == ["003.html"] and "documents.keep" in finding["message"]


def test_a_pattern_drops_a_notice_however_it_is_wrapped(tmp_path):
    patterns = ["This book is free for [a-z ]+use\\.", "(?s)^THE END.*"]
    for name, source in (
        ("a.txt", "This book is\nfree for your use.\n\nCall me.\n\nTHE END\n\nLicence"),
        ("a.html", "<p>This book is <b>free</b> for your use.<p>Call me.<p>THE END<p>Licence"),
    ):
        assert read_one(tmp_path, name, source, drop_pattern=patterns).text == "Call me."


def test_a_pattern_that_runs_away_fails_its_document(tmp_path, monkeypatch):
    monkeypatch.setattr("corpusmill.corpus.timeout.SECONDS_PER_FEATURE", 0.1)
    found = read_one(tmp_path, "a.txt", "a" * 50 + "b", drop_pattern="(a+)+$")
    assert found.status == "failed" and "drop_pattern" in found.detail
