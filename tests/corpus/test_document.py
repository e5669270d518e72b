import pytest

from corpusmill.corpus.document import Document
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.parts import read_part
from corpusmill.io.decoding import decode
from corpusmill.io.formats.registry import format_by_name


def document(source, name="a.html", **options):
    return Document(
        name, [read_part(source, (own := format_by_name(name)) and own.form)], Parsing(**options)
    )


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("<li>red</li><li>fox</li>one<br>two <b>W</b>ord", "red fox one two Word"),
        ("<style>.sale{}</style><script>var sale</script><p>big sale</p>", "big sale"),
        ("<center>a</center><center>b</center><select><option>c<option>d</select>", "a b c d"),
        ("<title>Top</title><ol><li>a</ol><!-- b --><template>c</template>", "Top a"),
        ("<frameset></frameset>", ""),
    ],
)
def test_text_is_what_a_reader_sees(page, words):
    assert document(page).text.split() == words.split()


@pytest.mark.parametrize(
    ("page", "selector", "count"),
    [
        ("<script>x</script>", "script", 1),
        ("<table><tr><td>x</table>", "table > tbody > tr", 1),
        ("<template><img></template>", "img", 0),
    ],
)
def test_selectors_count_as_in_a_browser_even_after_the_text_is_taken(page, selector, count):
    parsed = document(page, drop="td")
    assert parsed.text == ""
    assert len(list(parsed.select(selector))) == count


@pytest.mark.parametrize(
    "header",
    [
        "HTTP/1.1 301 Moved\r\nLocation: /a\r\n\r\nHTTP/2 200\r\ndate: Monday\r\n\r\n",
        "MIME-Version: 1.0\nServer: CERN/3.0\nDate: Monday, 06-Jan-97\n\n",
        "WWW Alert:  Redirection\nDate: Monday\nContent-type: text/html\n\n",
        "Date: Monday\nContent-type: text/html\n",
    ],
)
def test_a_response_header_is_not_text(header):
    assert document(header + "<p>hello").text == "hello"


def test_a_letter_keeps_its_opening_lines():
    letter = "Date: Monday\nSubject: lunch\n\nIs 1 < 2?"
    assert document(letter, "a.txt").text == letter


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_keep_and_drop_choose_the_text_and_count_nothing_twice(name):
    page = "<main><nav>menu</nav><div>one <div>two</div><p class='ad'>buy</p></div></main>"
    assert document(page, name, keep="div", drop="main .ad").text.split() == ["one", "two"]


def test_xml_keeps_its_names_and_parts_its_elements():
    source = '<?xml version="1.0" encoding="latin-1"?><Film><b>é</b><b><![CDATA[x<y]]></b></Film>'
    parsed = document(source, "film")
    assert parsed.text.split() == ["é", "x<y"]
    assert len(list(parsed.select("Film > b"))) == len(parsed.soup.select("Film > b")) == 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("green tea", "utf-16"),
        ("crème €5", "windows-1252"),
        ("crème €5", "utf-8-sig"),
        ('<meta charset="iso-8859-1">crème €5', "windows-1252"),
        ('<meta charset="iso-8859-1">crème €5', "utf-8"),
        ("これは日本語の文章です。", "shift_jis"),
        ("我爱猫，这是一个中文句子。", "gbk"),
        ("Это русский текст о кошках", "koi8-r"),
    ],
)
def test_any_common_encoding_gives_the_same_text(text, encoding):
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("options", [{}, {"keep": "div"}, {"drop": "b"}])
def test_dismantling_gives_the_same_paragraphs(options):
    source = "<title>T</title><div>a<b>b</b><script>c</script><p>d<x-y>e</x-y></div>f"
    whole, spent = (
        Document("a", [read_part(source, "html")], Parsing(**options)) for _ in range(2)
    )
    assert spent.dismantle() == whole.contents != [[]]
