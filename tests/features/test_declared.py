import pytest
from builders import extracted

from corpusmill.corpus import timeout
from corpusmill.errors import UserError

PAGE = """<meta name=date content="May 2007"><p id=age>Age: <b>23</b> years<p id=status> In  love
<div class=c>Thanks for <i>the</i>\n ADD! <div class=c>thanks for the add</div>
thanks for the adder</div>
<p>thanks for the add. I’m I, $5 or $12. 我爱猫<span class=n></span><span class=n>7</span>
<script type=application/ld+json>{"rating": 4.5}</script>"""


def value(feature, page=PAGE, **others):
    declared = extracted([page], others | {"x": feature}).features.values["declared"]
    return declared["x"][0].as_py()


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ({"count": "p"}, 3),
        ({"count": "p", "pattern": "years"}, 1),
        ({"exists": "#age"}, True),
        ({"exists": "img"}, False),
        ({"exists": "#age", "without": "b", "pattern": r"\d"}, False),
        ({"number": "#age"}, 23),
        ({"number": ".n"}, 7),
        ({"number": "#status"}, None),
        ({"number": "meta[name=date]", "attribute": "content", "pattern": r"(\d{4})"}, 2007),
        ({"number": "script", "pattern": '"rating": ([^}]+)'}, 4.5),
        ({"category": "#status"}, "In love"),
        ({"category": "img"}, None),
        ({"phrases": ["thanks for the add"]}, 3),
        ({"phrases": ["thanks for the add"], "within": ".c"}, 2),
        ({"phrases": ["I", "I'm"]}, 2),
        ({"phrases": ["猫"]}, 1),
        ({"pattern": r"\$\d+"}, 2),
    ],
)
def test_each_kind_of_feature(feature, expected):
    assert value(feature) == expected


def test_a_ratio_takes_declared_features_and_statistics_and_is_missing_over_zero():
    assert value({"ratio": ["a", "word_count"]}, "<p>one two<p>a b", a={"count": "p"}) == 0.5
    assert value({"ratio": ["word_count", "a"]}, "<p>one", a={"count": "img"}) is None


def test_selectors_find_nothing_in_plain_text():
    assert value({"count": "p"}, "just text") == 0


@pytest.fixture
def python(tmp_path):
    def feature(body):
        (tmp_path / "mine.py").write_text(f"def f(document):\n    return {body}\n")
        return {"python": f"{tmp_path}/mine.py:f"}

    return feature


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("len(document.soup.select('p'))", 1),
        ("document.text", "hi"),
        ("document.id > ''", True),
        ("None", None),
        ("float('nan')", None),
    ],
)
def test_a_python_feature_sees_id_text_and_soup(python, body, expected):
    assert value(python(body), "<p>hi") == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "mine.py, line 2: f failed on the document"), ("[]", "returned a list")],
)
def test_a_faulty_python_feature_is_named(python, body, message):
    with pytest.raises(UserError, match=message):
        value(python(body))


def test_a_pattern_that_never_ends_fails_only_its_document(monkeypatch):
    monkeypatch.setattr(timeout, "SECONDS_PER_FEATURE", 0.5)
    result = extracted(["a" * 60 + "b", "aa"], {"x": {"pattern": "(a+)+$"}})
    assert result.text.readings.field("status").to_pylist() == ["failed", "ok"]
    assert result.features.values["declared"]["x"].to_pylist() == [1]
