import pytest
from needs import need_encoder
from studies import check, invent_rows, write_pages, write_sheet

from corpusmill.cli import main
from corpusmill.encoders.catalogue import ENGLISH, MULTILINGUAL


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


@pytest.fixture(autouse=True)
def needing_the_encoder():
    need_encoder(ENGLISH)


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


def test_a_sheet_of_columns_needs_no_labels_yet(data, capsys):
    assert init(data, "--target", "worth") == 0
    said = capsys.readouterr().out
    assert "worth has no labels yet" in said and "then: corpusmill label" in said
    assert main(["label", str(data / "study"), "--size", "5"]) == 0


def test_init_proposes_a_group_that_decides_the_label_and_columns_to_estimate_by(tmp_path):
    rows = [
        {
            "id": n,
            "text": row["text"],
            "label": row["label"],
            "novel": f"{n % 12}th",
            "year": 1990 + n % 5,
        }
        for n, row in enumerate(invent_rows(96))
    ]
    write_sheet(tmp_path / "texts.csv", rows)
    for name, target in (("labelled", "label"), ("to label", "tone")):
        options = ["--documents", str(tmp_path / "texts.csv"), "--target", target]
        assert main(["init", str(tmp_path / name), *options]) == 0
    config = check(tmp_path / "labelled").config
    assert (config.split.group_column, config.estimate.by) == ("novel", ["year"])
    assert main(["label", str(tmp_path / "to label"), "--size", "5"]) == 0


@pytest.mark.parametrize(
    ("text", "size", "effort", "model"),
    [
        ("The harvest was poor this year, and bread is dear.", 30, "pretrained", ENGLISH),
        (
            "Die Ernte war dieses Jahr schlecht, und das Brot ist teuer.",
            30,
            "pretrained",
            MULTILINGUAL,
        ),
        ("The harvest was poor this year, and bread is dear. " * 90, 10000, "counts", ENGLISH),
    ],
    ids=["english", "german", "large"],
)
def test_init_proposes_an_encoder_where_it_is_quick(tmp_path, capsys, text, size, effort, model):
    write_sheet(tmp_path / "texts.csv", [{"id": n, "text": text} for n in range(size)])
    options = ["--documents", str(tmp_path / "texts.csv"), "--target", "topic"]
    assert main(["init", str(tmp_path / "study"), *options]) == 0
    assert f"downloads the encoder {model} (" in capsys.readouterr().out
    assert f"effort: {effort}\n" in (tmp_path / "study/config/config.yaml").read_text()
