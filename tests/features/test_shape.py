import random

from studies import make_study, run_steps, write_sheet

PAGE = "<h1>Hi</h1><ul><li><a href=a>One  two</a><li><a href=b>Three</a></ul><p>{}</p><img src=x>"


def test_a_page_has_its_paragraphs_links_elements_and_depth_measured(tmp_path):
    study = make_study(tmp_path, features={"url_column": "url"}, targets=None, unlabelled=0)
    (study / "pages/000.html").write_text(PAGE.format("x" * 286))
    write_sheet(study / "labels.csv", [{"id": "000.html", "url": "http://a.example/b/c/d.html"}])
    page = run_steps(study).table("features").set_index("id").loc["000.html"]
    expected = {
        "paragraph_count": 4,
        "longest_paragraph": 286,
        "long_paragraph_share": 286 / 301,
        "short_paragraph_share": 15 / 301,
        "link_text_share": 13 / 301,
        "li_count": 2,
        "table_count": 0,
        "address_depth": 3,
    }
    assert page[list(expected)].to_dict() == expected


def test_trees_tell_pages_apart_by_a_shape_that_no_linear_model_can(tmp_path):
    """A page is of one class if it has either many pictures or many rules, but not both."""
    chance, rows = random.Random(0), []
    for number in range(160):
        pictures, rules = chance.randrange(2), chance.randrange(2)
        marks = "<img>" * (1 + 5 * pictures) + "<hr>" * (1 + 5 * rules)
        text = f"{' '.join(chance.choices('abcdefghijklmnop', k=12))}{marks}"
        rows.append({"id": f"{number}.html", "text": text, "label": "ab"[pictures == rules]})
    outcome = run_steps(make_study(tmp_path, rows, 0, features=None, models=["logistic", "stack"]))
    assert outcome.score("accuracy", model="stack") > 0.95
