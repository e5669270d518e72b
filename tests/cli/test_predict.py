import io
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from needs import need, need_encoder
from studies import invent_rows, make_study, run_steps, snapshot, write_pages, write_sheet

from corpusmill.cli import main
from corpusmill.cli.output_file import is_own
from corpusmill.corpus import shards
from corpusmill.study_config.reading import read_config

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def predict(capsys):
    def predict(*arguments, status=0):
        capsys.readouterr()
        assert main(["predict", *map(str, arguments)]) == status
        output = capsys.readouterr()
        return (
            output.err
            if status
            else pd.read_csv(io.StringIO(output.out), dtype={"id": str}).set_index("id")
        )

    return predict


@pytest.mark.parametrize(
    ("target", "kind", "model"),
    [
        ("label", "class", "stack"),
        ("price", "number", "stack"),
        ("label", "class", "svm"),
        ("label", "class", "knn"),
        ("stars", "ordinal", "ridge"),
        ("price", "number", "tree"),
    ],
)
def test_the_saved_model_repeats_the_runs_predictions(tmp_path, predict, target, kind, model):
    features = {"declared": {"images": {"count": "img", "bins": 2}}}
    study = make_study(
        tmp_path,
        targets={target: {"kind": kind}},
        models=[model],
        features=features,
        selection={"k": 60},
    )
    outcome = run_steps(study)
    assert outcome.metrics(target)["chosen"] == model
    new = sorted((study / "pages").glob("9*"))
    found = predict(study / f"results/targets/{target}/model", *new)
    run = pd.read_csv(study / "results/predictions.csv").set_index("id").loc[found.index]
    assert len(found) == 6
    pd.testing.assert_frame_equal(found.drop(columns="status"), run.drop(columns=target))


def test_python_features_and_sheet_columns_must_be_given(tmp_path, predict):
    rows = invent_rows(60) + [row | {"label": ""} for row in invent_rows(6, start=900)]
    study = make_study(
        tmp_path, rows, features={"columns": ["price"], "declared": {"n": {"python": "mine.py:n"}}}
    )
    (study / "mine.py").write_text("def n(document):\n    return len(document.text)\n")
    expected = run_steps(study).table("predictions").set_index("id")["label_confidence"]
    arguments = [study / "results/targets/label/model", study / "pages/900.html"]
    assert "--code mine.py" in predict(*arguments, status=2)
    arguments += ["--code", study / "mine.py"]
    assert "--sheet FILE" in predict(*arguments, status=2)
    found = predict(*arguments, "--sheet", study / "labels.csv")
    assert found["label_confidence"].tolist() == pytest.approx([expected["900.html"]])


def test_every_input_gets_a_row_with_its_status(tmp_path, predict):
    for name, content in {"a.txt": b"purr", "b.txt": b"", "c.png": b"x", "d": bytes(50)}.items():
        (tmp_path / name).write_bytes(content)
    found = predict(FIXTURES / "format-1/label.model", tmp_path)
    assert found["status"].tolist() == ["ok", "empty", "skipped", "skipped"]
    assert found["label_predicted"].notna().tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    "output",
    ["new/a.txt", "link.txt", "new.csv", "labels.csv", "pages/000.html", "config/config.yaml"],
)
def test_the_output_may_not_replace_what_the_command_or_a_study_reads(tmp_path, predict, output):
    study = make_study(tmp_path)
    write_sheet(study / "new.csv", invent_rows(2))
    write_pages(study / "new", [{"id": "a.txt", "text": "purr"}])
    (study / "link.txt").symlink_to("new/a.txt")
    before = snapshot(study)
    arguments = (FIXTURES / "format-1/label.model", study / "new", study / "new.csv", "--output")
    assert "one of the inputs" in predict(*arguments, study / output, status=2)
    assert snapshot(study) == before


def test_the_output_replaces_only_earlier_predictions_that_are_unchanged(tmp_path, capsys):
    output = tmp_path / "out.csv"

    def predict(count):
        write_sheet(tmp_path / "new.csv", invent_rows(count))
        arguments = [FIXTURES / "format-1/label.model", tmp_path / "new.csv", "--output", output]
        assert main(["predict", *map(str, arguments)]) == 0
        assert len(pd.read_csv(output)) == count
        return capsys.readouterr().err

    predict(2)
    need(is_own(output), "no extended attributes")
    assert predict(3) == ""
    output.write_text(edited := output.read_text() + "my note")
    assert "now in" in predict(4)
    assert [path.read_text() for path in tmp_path.glob("out.kept-*.csv")] == [edited]


@pytest.mark.parametrize(
    "model", sorted(FIXTURES.glob("*/*.model")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_model_saved_by_a_release_still_predicts_the_same(predict, model):
    config = read_config([model.with_name("config.yaml")])[0]
    assert model.stem in config.targets
    if "embeddings" in config.features.blocks:
        need_encoder("Xenova/all-MiniLM-L6-v2")
    expected = pd.read_csv(model.with_suffix(".csv"), dtype={"id": str}).set_index("id")
    edges = [option for path in model.parent.glob("edges.csv") for option in ("--edges", path)]
    found = predict(model, model.with_name("new.csv"), *edges)
    pd.testing.assert_frame_equal(found.filter(regex="^(?!.*_p_)"), expected)


def test_a_model_from_the_future_or_a_damaged_one_is_refused(tmp_path, predict):
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr("contents.json", json.dumps({"format": 99, "written_by": "7.0"}))
    assert "format 99, from corpusmill 7.0" in predict(tmp_path / "model", tmp_path, status=2)
    (tmp_path / "model").write_bytes((FIXTURES / "format-1/label.model").read_bytes()[:500])
    assert "damaged" in predict(tmp_path / "model", tmp_path, status=2)


def test_two_cores_predict_the_same_as_one(tmp_path, predict, monkeypatch):
    monkeypatch.setattr(shards, "_BUDGET", 4000)
    write_sheet(tmp_path / "new.csv", invent_rows(12))
    arguments = (FIXTURES / "format-1/label.model", tmp_path / "new.csv", "--cores")
    one, two = predict(*arguments, 1), predict(*arguments, 2)
    assert one["label_predicted"].count() == 12
    assert two.equals(one)
    assert '--cores is "0"' in predict(*arguments, 0, status=2)


def test_what_could_not_be_read_is_told_with_its_reason(tmp_path, capsys):
    write_pages(tmp_path / "pages", invent_rows(6))
    archive = Path(shutil.make_archive(tmp_path / "pages", "tar", tmp_path / "pages"))
    archive.write_bytes(archive.read_bytes()[:8192])
    arguments = [FIXTURES / "format-1/label.model", archive, "--output", tmp_path / "new.parquet"]
    assert main(["predict", *map(str, arguments)]) == 0
    assert "pages.tar (the rest) (the archive breaks off" in capsys.readouterr().err
    assert set(pd.read_parquet(tmp_path / "new.parquet")["status"]) == {"ok", "failed"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_spelled_out_by_every_command(tmp_path, predict, capsys):
    page = tmp_path / "pages" / os.fsdecode(b"caf\xe9.html")
    page.parent.mkdir()
    page.write_text("<p>purr")
    archive = shutil.make_archive(tmp_path / "pages", "tar", page.parent)
    for source in (page, page.parent, archive):
        assert predict(FIXTURES / "format-1/label.model", source).index.tolist() == [
            r"caf\xe9.html"
        ]
    assert main(["preview", str(page)]) == 0
    assert "not valid UTF-8; rename it" in capsys.readouterr().out
