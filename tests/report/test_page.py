import re
import shutil

import pytest
from needs import need
from playwright.sync_api import expect, sync_playwright
from studies import configure, invent_rows, make_study, run_steps, write_sheet

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    names = {"cats": HOSTILE, "dogs": "</svg><script>alert(2)</script>", "fish": "_$\\x$ 猫"}
    rows = [
        row
        | {
            "id": f"{HOSTILE}{row['id']}",
            "label": names[row["label"]],
            "text": f"&lt;b&gt;bold&lt;/b&gt; {row['text']}",
        }
        for row in invent_rows(90)
    ]
    study = make_study(
        tmp_path_factory.mktemp("report"),
        rows,
        targets={"label": {}, "price": {"kind": "number"}},
        models=["tree", "stack"],
        features={"columns": ["author", "stars"]},
        network={"edges": "edges.csv"},
        report="full",
        clustering={"k": 3},
    )
    write_sheet(
        study / "edges.csv",
        [{"source": a["id"], "target": b["id"]} for a, b in zip(rows, rows[3:], strict=False)],
    )
    return run_steps(study)


@pytest.mark.parametrize("width", [1200, 375])
def test_the_report_opens_cleanly_in_chromium(outcome, width):
    need(shutil.which("chromium"), "Chromium is not installed")
    events, address = [], (outcome.folder / "report.html").as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800})
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.on(
            "request",
            lambda request: request.url.startswith(("data:", address)) or events.append(request),
        )
        page.goto(address)
        drawn = page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")
        assert drawn == [True] * len(list((outcome.folder / "figures").glob("*.svg")))
        assert len(drawn) > 20
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        text = page.inner_text("body")
        assert all(each in text for each in (f"{HOSTILE}0", "<script>alert(2)", "<b>bold</b>"))
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert events == []


def test_folds_open_and_print_whole_and_the_contents_stay_in_view(outcome):
    need(shutil.which("chromium"), "Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto((outcome.folder / "report.html").as_uri())
        expect(page.get_by_text("What to do next.")).to_be_in_viewport()
        assert page.locator("nav a").all_inner_texts() == ["Summary", *sections(outcome)]
        page.locator("nav a", has_text="Errors").click()
        expect(page.locator("h2", has_text="Errors")).to_be_in_viewport()
        expect(page.locator("nav")).to_be_in_viewport()
        fold = page.locator("details", has_text="The worst errors").first
        expect(fold.locator("table")).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("table")).to_be_visible()
        hidden = "[...document.querySelectorAll('table, img')].filter(x => !x.checkVisibility())"
        assert page.evaluate(f"{hidden}.length") > 20
        page.emulate_media(media="print")
        assert page.evaluate(f"{hidden}.length") == 0


def test_no_internal_name_is_shown(outcome):
    text = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", outcome.report)
    assert not re.findall(r"\b(?:tree_share|form|macro_f1|naive_bayes|linear_svm)\b", text)


def sections(outcome):
    return re.findall("<h2>(.*)</h2>", outcome.report)


def test_a_full_report_has_every_part_and_a_brief_one_skips_the_work(outcome, tmp_path):
    assert sections(outcome) == [
        "What the corpus holds",
        "What sets the labels apart",
        "Errors",
        "Labels to check",
        "The network",
        "The corpus",
        "Methods",
    ]
    run_steps(make_study(tmp_path, report="full"))
    configure(tmp_path, report="brief")
    brief = run_steps(tmp_path)
    assert sections(brief) == ["Errors", "Methods"]
    assert not [
        name for name in brief.files() if re.search("prevalence|review|label_next|histogram", name)
    ]
