import pytest
from studies import make_study

from corpusmill.cli import main


@pytest.mark.parametrize("by_id", [True, False])
def test_preview_shows_the_text_each_value_and_what_it_matched(tmp_path, capsys, by_id):
    features = {"declared": {"age": {"number": "#age"}, "videos": {"count": "video"}}}
    study = make_study(tmp_path, features=features, documents={"path": "pages", "drop": "nav"})
    (study / "pages/a.html").write_text("<nav>menu</nav><p id=age>Age 23\x1b[2J")
    assert (
        main(["preview", "a" if by_id else str(study / "pages/a.html"), "--study", str(study)]) == 0
    )
    shown = capsys.readouterr().out
    assert 'age: 23\n    matched "Age 23' in shown
    assert "videos: 0" in shown
    assert "menu" not in shown
    assert "\x1b" not in shown
    assert not (study / "results").exists()
