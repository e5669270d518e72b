import io
import re
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from studies import Outcome, command, configure, invent_rows, make_study, write_sheet

import corpusmill
from corpusmill import paths
from corpusmill.workflow.runner import run_workflow

FEATURES = {"declared": {"images": {"count": "img"}, "slow": {"pattern": "(x+)+y"}}}


def in_thread(function, *arguments, **options):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments, **options).result()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = corpusmill.Study(make_study(tmp_path_factory.mktemp("api"), features=FEATURES))
    assert not in_thread(study.run, cores=2).was_up_to_date
    return study


@pytest.fixture
def model(study):
    return corpusmill.load_model(study.root / "results/targets/label/model")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("corpusmill", "init", "my-study", "--example", "profiles", check=True)
    page = (paths.HOME / "docs/python.md").read_text()
    (tmp_path / "all.py").write_text("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)))
    found = runpy.run_path("all.py")
    assert 0 < len(found["errors"]) < found["test"].sum() == 200
    assert found["X"].shape == (800, len(found["names"]))
    assert found["new"]["id"].tolist() == ["0", "1", found["page"].name]


def test_a_study_gives_its_results_from_any_folder(study, monkeypatch):
    monkeypatch.chdir(study.root.parent)
    again = corpusmill.Study(study.root.name)
    monkeypatch.chdir("/")
    assert again.run().was_up_to_date
    assert again.predictions().equals(Outcome(study.root).table("predictions"))
    assert again.split().equals(Outcome(study.root).table("split"))
    assert again.metrics("label") == Outcome(study.root).metrics()
    assert again.findings().to_dict("records")[0]["code"] == "dead_feature"


def test_texts_and_counts_are_those_of_every_readable_document(study):
    rows = invent_rows(60) + invent_rows(6, start=900)
    assert study.texts().to_numpy().tolist() == [[row["id"], row["text"]] for row in rows]
    matrix, ids, names = study.matrix(["words", "declared"])
    assert ids == [row["id"] for row in rows]
    column = matrix[:, [names.index("purr"), names.index("images")]].toarray().tolist()
    assert column == [[row["text"].split().count("purr"), row["stars"]] for row in rows]


def test_strings_predicted_in_a_thread_equal_the_command(study, model, tmp_path):
    texts = [f"<p>{row['text']}<img src=x>" for row in invent_rows(12, 300)] + ["", "x" * 80]
    write_sheet(tmp_path / "new.csv", [{"id": n, "text": text} for n, text in enumerate(texts)])
    done = command("corpusmill", "predict", model.path, tmp_path / "new.csv")
    expected = pd.read_csv(io.StringIO(done.stdout)).sort_values("id")
    with pytest.warns(UserWarning, match="Could not read 1 of 14: 13 .the feature slow took"):
        found = in_thread(model.predict, texts)
    assert found["status"].tolist() == ["ok"] * 12 + ["empty", "failed"]
    pd.testing.assert_frame_equal(found.astype({"id": int}), expected.reset_index(drop=True))


def test_a_tables_rows_are_predicted_in_its_order(model, tmp_path):
    rows = invent_rows(12, 300)[::-1]
    write_sheet(tmp_path / "new.csv", [{"id": row["id"], "text": row["text"]} for row in rows])
    found = model.predict(tmp_path / "new.csv")
    assert found.pop("id").tolist() == [row["id"] for row in rows]
    assert found.equals(model.predict(pd.DataFrame(rows)["text"]).drop(columns="id"))
    with pytest.warns(UserWarning, match="give Path"):
        model.predict(str(tmp_path / "new.csv"))


def test_a_mistake_raises_the_commands_message(study, model, tmp_path):
    other = corpusmill.Study(shutil.copytree(study.root, tmp_path / "other"))
    configure(other.root, modles=[])
    for call, message in [
        (other.run, 'Did you mean "models"'),
        (lambda: study.run(cores=0), "from 1 up"),
        (lambda: corpusmill.Study(tmp_path / "none"), "There is no folder"),
        (corpusmill.Study(tmp_path).predictions, "Run the study first"),
        (corpusmill.Study(tmp_path).texts, "Run the study first"),
        (lambda: study.metrics("lable"), 'Did you mean "label"'),
        (lambda: study.matrix(["wrods"]), 'Did you mean "words"'),
        (lambda: model.predict(["a", None]), "Document 1 is None"),
        (lambda: model.predict(pd.DataFrame({"text": ["a"]})), "are a DataFrame"),
        (lambda: model.predict({"id": "a"}), "are a dict"),
        (lambda: model.predict(["a"], sheet=pd.DataFrame()), "sheet is a DataFrame"),
        (lambda: study.run(snakemake_options="--config seed"), '--config has "seed"'),
        (lambda: corpusmill.load_model(tmp_path / "none"), "Cannot open the model"),
    ]:
        with pytest.raises(corpusmill.UserError, match=message):
            call()


def test_progress_comes_from_snakemakes_events(tmp_path):
    heard = []
    run_workflow(make_study(tmp_path), 2, [], lambda known: heard.append(dict(known)))
    assert heard[-1]["done"] == heard[-1]["total"] > 10
    assert {"extract_features", "fit_model"} <= {each.get("rule") for each in heard}
