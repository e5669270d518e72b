import pytest
from office import read_one
from studies import BASE, configure, invent_rows, make_study, run_steps

from corpusmill.cli import main
from corpusmill.corpus import document
from corpusmill.corpus.boilerplate import find_boilerplate

STORY = [
    f"Paragraph {n} tells at some length how the harbour came to open early. " * 3 for n in range(4)
]
MENU = "".join(f'<li><a href="/{x}">{x}</a>' for x in ("Home page", "About us", "Privacy policy"))
REPLIES = "".join(f'<div class="comment"><p>{line}</p></div>' for line in STORY)


def page(content):
    return (
        f'<html><title>Site</title><div id="top"><ul>{MENU}</ul></div>{content}'
        '<div class="cookie-notice">We use cookies to give you the best of all experiences.</div>'
        "<footer>All rights are reserved by the owners of this site.</footer>"
    )


def main_text(tmp_path, source):
    return read_one(tmp_path, "a.html", source, content="main").text.split("\n\n")


@pytest.mark.parametrize("wrapper", ["story", "layout-sidebar"])
def test_an_article_comes_without_menus_banners_and_replies(tmp_path, wrapper):
    story = "".join(f"<p>{line}</p>" for line in STORY) + '<p class="share">Share this</p>'
    source = page(f'<div class="{wrapper}">{story}<div id="comments"><p>Nice one!</div></div>')
    assert main_text(tmp_path, source) == list(map(str.strip, STORY))


def test_a_thread_is_its_replies_and_a_listing_its_links(tmp_path):
    assert main_text(tmp_path, page(f"<div>{REPLIES}</div>")) == list(map(str.strip, STORY))
    titles = [f"The story number {n} of the day" for n in range(30)]
    links = "".join(f'<li><a href="/{n}">{title}</a>' for n, title in enumerate(titles))
    assert (
        main_text(tmp_path, page(f"<main><p>Today in the news</p><ul>{links}</ul></main>"))[1:]
        == titles
    )


def test_a_page_of_only_furniture_keeps_its_text(tmp_path):
    assert main_text(tmp_path, '<div class="cookie">Accept</div>') == ["Accept"]


def site(study, **documents):
    make_study(study, rows := invent_rows(30), unlabelled=0)
    for row in rows:
        (study / "pages" / row["id"]).write_text(page(f"<div><p>{row['text']}</p></div>"))
    configure(study, documents=BASE["documents"] | documents)
    return study


def test_boilerplate_is_pointed_out_until_its_key_removes_it(tmp_path, capsys):
    [finding] = run_steps(site(tmp_path)).findings("boilerplate")
    assert "We use cookies" in finding["message"] and "documents.content" in finding["message"]
    main(["init", str(tmp_path / "new"), "--documents", str(tmp_path / "pages")])
    assert "set documents.content to main" in capsys.readouterr().out
    assert not run_steps(site(tmp_path, content="main")).findings("boilerplate")


def test_a_notice_in_texts_is_boilerplate_and_a_common_phrase_is_not():
    texts = [f"Thank you.\n{row['text']}." for row in invent_rows(20)]
    assert find_boilerplate(texts, are_pages=False) is None
    notice = "This message is meant only for the\nperson to whom it was sent."
    found = find_boilerplate([f"{text} {notice}" for text in texts], are_pages=False)
    assert found.lines == [" ".join(notice.split())]


def test_selectors_see_the_whole_page_and_main_text_is_found_once(tmp_path, monkeypatch):
    documents = {"path": "pages", "content": "main"}
    run_steps(site(tmp_path, content="main"))
    monkeypatch.setattr(document, "main_blocks", lambda _: pytest.fail("found again"))
    declared = {"links": {"count": "a"}, "cookies": {"phrases": ["cookies"]}}
    features = {"use": ["words", "declared", "markup", "zones"], "declared": declared}
    configure(tmp_path, documents=documents, features=features)
    outcome = run_steps(tmp_path)
    table, ranked = (
        outcome.table("features"),
        set(outcome.table("targets/label/ranking")["feature"]),
    )
    assert (set(table["links"]), set(table["cookies"])) == ({3}, {0})
    assert "footer" in ranked and not any("privacy" in name for name in ranked)
