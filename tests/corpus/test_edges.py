import pytest

from corpusmill.corpus.edges import read_edges
from corpusmill.corpus.links import PageLinks, resolve_links
from corpusmill.errors import UserError

IDS = ["a.html", "b.html", "sub/c d.html", "sub/index.html"]


def edges(tmp_path, text):
    (tmp_path / "edges.csv").write_text(text)
    return read_edges(tmp_path / "edges.csv", IDS)


def test_unknown_ids_self_links_and_repeats_are_counted(tmp_path):
    links, counts = edges(
        tmp_path, "My links\nSource;Target;Weight\na;b;1,5\na.html;B.html;\n\nb;b;1\na;zz;1\n"
    )
    assert dict(links.todok()) == {(0, 1): 2.5}
    assert (
        counts.given,
        counts.unknown,
        counts.self_links,
        counts.repeats,
        counts.unknown_ids,
    ) == (4, 1, 1, 1, ["zz"])


@pytest.mark.parametrize("weight", ["-1", "heavy", "NA"])
def test_a_bad_weight_is_refused_with_its_row(tmp_path, weight):
    with pytest.raises(UserError, match=f'row 3: weight is "{weight}"'):
        edges(tmp_path, f"source,target,weight\na,b,1\nb,a,{weight}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b\nb,a\n", "need source and target"), ("source,target\n1,2\n", "no edge joins")],
)
def test_a_table_that_gives_no_edges_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        edges(tmp_path, text)


@pytest.mark.parametrize(
    ("base", "href", "target"),
    [
        (None, "../b.html#top", 1),
        (None, "./", 3),
        (None, " /a.html?x=1", 0),
        ("../", "b.html", 1),
        (None, "..\\a.html", 0),
        (None, "#top", None),
        (None, "mailto:b.html", None),
        (None, "http://[", None),
        (None, "http://elsewhere.example/a.html", None),
    ],
)
def test_links_between_files_resolve_as_in_a_browser(base, href, target):
    links, _ = resolve_links(IDS, [[], [], [PageLinks(base, [href])], []], {})
    assert links.nonzero()[1].tolist() == ([] if target is None else [target])


def test_links_resolve_against_the_pages_addresses():
    urls = dict(
        zip(
            IDS,
            [
                "http://x.example/~me/",
                "x.example/b?id=1",
                "https://x.example/b?id=2",
                "http://y.example",
            ],
            strict=True,
        )
    )
    hrefs = ["HTTPS://X.example:443/%7Eme/index.html", "?id=1", "//y.example/a/.."]
    links, _ = resolve_links(IDS, [[], [], [PageLinks(None, hrefs)], []], urls)
    assert links.nonzero()[1].tolist() == [0, 1, 3]
