import base64
import shutil
from contextlib import contextmanager

import pandas as pd
import pytest
from needs import need
from playwright.sync_api import expect, sync_playwright
from studies import check, configure, invent_rows, run_steps, write_pages, write_sheet

import corpusmill

ROWS = {row["id"]: row for row in invent_rows(60)}
CODEBOOK = {"cats": "About <b>cats</b>.", "dogs": "About dogs.", "fish": None}
KEYS = {"cats": "1", "dogs": "2", "fish": "3"}
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")
AWAY = "https://pictures.invalid"
HOSTILE = f"""<html><head><base href="{AWAY}"><meta http-equiv=refresh content="0;url={AWAY}">
<link rel=stylesheet href="{AWAY}/a.css"><link rel=stylesheet href="saved_files/look.css">
<link rel=preconnect href="{AWAY}"><link rel=stylesheet href="../secret.css">
<style>@import url({AWAY}/b.css); @font-face {{font-family: f; src: url({AWAY}/f.woff)}}
p {{font-family: f; background: u\\72l({AWAY}/c.png)}}
b {{background-image: image-set("{AWAY}/d.png" 1x)}}</style></head>
<body onload="parent.document.title = 'hit'" background="{AWAY}/e.png">
<script>parent.document.title = 'hit'; alert(1)</script><h1>Heading</h1><p>Text <b>bold</b></p>
<img src="{AWAY}/g.png" srcset="{AWAY}/h.png 2x" onerror="alert(2)">
<img id=saved src="saved_files/dot.gif"><iframe src="{AWAY}"></iframe><video poster="{AWAY}/i.png">
</video><svg><image href="{AWAY}/j.png"/><rect width=9 height=9 fill="url({AWAY}/#k)"/></svg>
<a href="{AWAY}">away</a> <a href="#top">up</a> <a href="javascript:alert(3)">run</a>
<form action="{AWAY}"><input autofocus><button>Send</button></form></script><!--"""


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def opened(browser, file, width=1200):
    """The page, which must log nothing and ask for nothing."""
    events, context = [], browser.new_context(viewport={"width": width, "height": 700})
    context.on(
        "request", lambda it: it.url.startswith(("data:", file.as_uri())) or events.append(it)
    )
    for kind in ("console", "weberror", "dialog"):
        context.on(kind, lambda event: events.append(event))
    page = context.new_page()
    page.goto(file.as_uri())
    yield page
    context.close()
    assert events == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, study, key="Control+s"):
    with page.expect_download() as download:
        press(page, key)
    path = study / "rounds" / download.value.suggested_filename
    download.value.save_as(path)
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def drawn(study, size, targets=None, **options):
    write_pages(study / "pages", ROWS.values())
    configure(study, labels=None, targets=targets or {"pet": {"classes": CODEBOOK}}, report="full")
    found = corpusmill.Study(study).label(size, **options)
    return found, pd.read_csv(found.path, dtype=str, keep_default_na=False)


def test_a_round_is_coded_by_keyboard_through_a_reload_and_the_study_runs_on_it(browser, tmp_path):
    found, sheet = drawn(tmp_path, 40)
    labels = [ROWS[id]["label"] for id in sheet["id"]]
    with opened(browser, found.pages[0]) as page:
        expect(page.locator("#questions")).to_contain_text("About <b>cats</b>.")
        expect(page.frame_locator("#page").locator("p")).to_have_text(sheet["text"][0])
        press(page, "ArrowRight", "n")
        page.keyboard.type('=1+1, "a note"')
        press(page, "Enter", "1", "ArrowLeft", *(KEYS[each] for each in labels[1:20]))
        page.reload()
        expect(page.locator("#place")).to_have_text("Document 21 of 40")
        expect(page.locator("#count")).to_have_text("19 of 40 coded")
        page.frame_locator("#page").locator("p").click()
        press(page, KEYS[labels[20]])
        expect(page.locator("#reader")).to_have_attribute("data-position", "21")
        press(page, *(KEYS[each] for each in labels[21:]))
        expect(page.locator("#verdict")).to_contain_text("You skipped 1")
        page.click("#skipped")
        press(page, KEYS[labels[0]], *["ArrowRight"] * 39)
        expect(page.locator("#verdict")).to_have_text("Every document is coded.")
        coded = saved(page, tmp_path, "Enter")
    assert coded["pet"].tolist() == labels
    assert coded["coder_note"][:2].tolist() == ["", '\'=1+1, "a note"']
    outcome = run_steps(tmp_path)
    given = outcome.table("predictions").dropna(subset="pet")
    assert dict(zip(given["id"], given["pet"], strict=True)) == dict(
        zip(sheet["id"], labels, strict=True)
    )
    assert set(outcome.table("split")["sampling"]) == {"random"}
    assert not outcome.findings("blank_rows")
    assert "About &lt;b&gt;cats&lt;/b&gt;." in outcome.report
    assert "dogs (“About dogs.”)" in (outcome.folder / "methods.md").read_text()
    assert "=1+1, &#34;a note&#34;" in outcome.report
    configure(
        tmp_path, labels=None, targets={"pet": {"classes": [*CODEBOOK, "owls"]}}, report="full"
    )
    outcome = run_steps(tmp_path)
    assert len(outcome.findings("changed_codebook")[0]["ids"]) == 40
    assert outcome.json("targets/pet/prevalence")["owls"]["high"] is None


def test_work_survives_a_closed_tab_and_stays_apart_for_each_coder(browser, tmp_path):
    found, _ = drawn(tmp_path, 4, coders=["ana", "ben"])
    context = browser.new_context()
    for file, count in zip([*found.pages, found.pages[0]], (0, 0, 1), strict=True):
        page = context.new_page()
        page.goto(file.as_uri())
        expect(page.locator("#count")).to_have_text(f"{count} of 4 coded")
        press(page, "1")
        page.close()


@pytest.mark.parametrize("width", [1200, 375])
def test_a_saved_page_keeps_its_look_but_runs_and_loads_nothing(browser, tmp_path, width):
    (tmp_path / "pages/saved_files").mkdir(parents=True)
    (tmp_path / "pages/saved.html").write_text(HOSTILE)
    (tmp_path / "pages/saved_files/dot.gif").write_bytes(PIXEL)
    (tmp_path / "pages/saved_files/look.css").write_text("h1 {color: rgb(1, 2, 3)}")
    (tmp_path / "secret.css").write_text("h1 {margin-left: 7px}")
    configure(tmp_path, labels=None, targets={"pet": {"classes": CODEBOOK}})
    [file] = corpusmill.Study(tmp_path).label(1).pages
    with opened(browser, file, width) as page:
        # Playwright's own waiting needs scripts inside the frame, so this looks in from outside.
        inside = "element('page').contentDocument"
        page.wait_for_selector("#reader[data-position]")
        page.wait_for_function(f"() => {inside}.querySelector('#saved')?.naturalWidth")
        style = page.evaluate(f"({{...getComputedStyle({inside}.querySelector('h1'))}})")
        assert (style["color"], style["marginLeft"]) == ("rgb(1, 2, 3)", "0px")
        boxes = f"[...{inside}.querySelectorAll('a, button')].map(it => it.getBoundingClientRect())"
        corner = page.locator("#page").bounding_box()
        for place in range(4):
            box = page.evaluate(boxes)[place]
            page.mouse.click(corner["x"] + box["x"] + 5, corner["y"] + box["y"] + 5)
        assert page.evaluate(f"{inside}.querySelector('h1').textContent") == "Heading"
        press(page, "t")
        expect(page.locator("#text")).to_contain_text("Text bold")
        assert page.title() == "Round 1"
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_every_kind_of_target_is_coded_on_one_page(browser, tmp_path):
    targets = {
        "stars": {"kind": "ordinal", "classes": [0, 1, 2]},
        "tags": {"kind": "multilabel", "classes": [f"tag {n}" for n in range(1, 91)]},
        "price": {"kind": "number"},
        "word": {},
    }
    found, _ = drawn(tmp_path, 2, targets)
    with opened(browser, found.pages[0]) as page:
        press(page, "0", *"90", *"07", *"33", *"33", "Enter", *"-1,5", "Enter", *"not", "Enter")
        press(
            page,
            "2",
            *"01",
            *"00",
            *"2,000",
            "Enter",
            *["Backspace"] * 4,
            "0",
            "Enter",
            *"x",
            "Enter",
            "ArrowLeft",
        )
        expect(page.locator("input.number")).to_have_value("20")
        assert saved(page, tmp_path)[list(targets)].to_numpy().tolist() == [
            ["0", "tag 7|tag 90", "-1.5", "not"],
            ["2", "none", "20", "x"],
        ]


def test_a_review_shows_what_tied_coders_gave_and_its_sheet_settles_the_tie(browser, tmp_path):
    found, sheet = drawn(tmp_path, 40, coders=2, overlap=40)
    sheet["pet"] = [ROWS[id]["label"] for id in sheet["id"]]
    sheet.loc[0, "pet"] = "cats" if sheet["pet"][0] != "cats" else "dogs"
    write_sheet(found.path, sheet.to_dict("records"))
    configure(tmp_path, labels=None, targets={"pet": {"classes": CODEBOOK}})
    alpha = run_steps(tmp_path).table("targets/pet/agreement")["alpha"][0]
    study = corpusmill.Study(tmp_path)
    with opened(browser, study.label(1, method="review").pages[0]) as page:
        expect(page.locator(".review")).to_contain_text(f"{sheet['pet'][0]} (coder1)")
        expect(page.locator(".review")).not_to_contain_text("The model:")
        press(page, "3")
        saved(page, tmp_path)
    [given] = check(tmp_path).sheets.given
    assert (given.values[sheet["id"][0]], given.coded.ties) == (2, [])
    assert run_steps(tmp_path).table("targets/pet/agreement")["alpha"][0] == alpha < 1


def test_only_a_review_shows_the_guess(browser, tmp_path):
    found, sheet = drawn(tmp_path, 50)
    sheet["pet"] = [ROWS[id]["label"] if n % 9 else "cats" for n, id in enumerate(sheet["id"])]
    write_sheet(found.path, sheet.to_dict("records"))
    configure(tmp_path, labels=None, targets={"pet": {"classes": CODEBOOK}})
    run_steps(tmp_path)
    for method in ("uncertain", "review"):
        [file] = corpusmill.Study(tmp_path).label(1, method=method).pages
        assert ("pet_predicted" in file.read_text()) == (method == "review")
        with opened(browser, file) as page:
            assert ("The model:" in page.inner_text("aside")) == (method == "review")
