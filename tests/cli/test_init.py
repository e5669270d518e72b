import pytest
from studies import check, invent_rows, write_pages, write_sheet

from corpusmill.cli import main


@pytest.fixture
def data(tmp_path):
    rows = invent_rows(30)
    write_pages(tmp_path / "my: pages", rows)
    write_sheet(tmp_path / "sheet.csv", [{"File name": row.pop("id")[:3], **row} for row in rows])
    return tmp_path


def init(data, *options, documents="my: pages"):
    return main(
        [
            "init",
            str(data / "study"),
            "--documents",
            str(data / documents),
            "--labels",
            str(data / "sheet.csv"),
            *options,
        ]
    )


@pytest.mark.parametrize("documents", ["my: pages", "sheet.csv"])
def test_init_finds_the_ids_and_the_label_and_says_so(data, capsys, documents):
    assert init(data, documents=documents) == 0
    assert "Guessed that label is a target of kind class" in capsys.readouterr().out
    assert len(check(data / "study").sheets.labels.ids) == 30


def test_init_guesses_each_targets_kind(data):
    init(data, "--target", "stars", "--target", "price")
    assert [target.kind for target in check(data / "study").sheets.labels.targets] == [
        "ordinal",
        "number",
    ]


def test_init_never_overwrites_a_config(data, capsys):
    assert (init(data), init(data)) == (0, 2)
    assert "exists already" in capsys.readouterr().err


def test_a_misspelt_target_writes_nothing(data, capsys):
    assert init(data, "--target", "lable") == 2
    assert 'Did you mean "label"' in capsys.readouterr().err
    assert not (data / "study").exists()
