import json
import zipfile

import pandas as pd
import pytest
from needs import need_encoder
from studies import (
    Outcome,
    clone_workflow,
    cold_files,
    command,
    configure,
    invent_rows,
    make_study,
    refusal,
    run_snakemake,
    write_sheet,
)

from corpusmill.encoders.catalogue import ENGLISH

TOY = """
from collections import Counter

from corpusmill.config.features import Pruning
from corpusmill.config.section import Section
from corpusmill.features.block import Block
from corpusmill.features.terms import count_named


class Endings(Pruning):
    letters: int = 2


class Settings(Section):
    letters: int


class EndingsBlock(Block):
    name, section, settings_type = "endings", Endings, Settings

    def settings(self, study):
        return Settings(letters=study.features.endings.letters)

    def extract(self, batch, settings):
        ends = [[f"-{word[-settings.letters:]}" for word in text.split()] for text in batch.texts]
        return {"endings": count_named(list(map(Counter, ends)))}

    def describe(self, features):
        return f"the last {features.endings.letters} letters of its words"
"""
TEXTS = """
import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.features.block import Block, Member, Part


class RawBlock(Block):
    name, family, is_selectable = "raw", None, False
    parts = {"raw": Part("texts")}

    def extract(self, batch, settings):
        return {"raw": pa.array(batch.texts, pa.string())}

    def describe(self, features):
        return "its text"
"""
READING_LEARNER = """
def _fit_reader(examples, settings):
    texts = examples.matrix.texts["raw"].to_pylist()
    assert len(texts) == len(examples.truth) and not examples.matrix.widths
    print("was given", texts[0])
    return baseline.BASELINE.fit(examples, settings)


LEARNERS["reader"] = Learner("a reader", ("classes",), _fit_reader, takes=("texts",))
MODELS = (*LEARNERS, STACK)
"""


def add_block(package, name, source):
    (package / f"features/blocks/{name}.py").write_text(source)
    registry = package / "features/registry.py"
    line = f"    {name}.{name.capitalize()}Block(),\n]\nBLOCKS ="
    text = registry.read_text().replace("]\nBLOCKS =", line)
    registry.write_text(text.replace("blocks import (", f"blocks import ({name},"))


def test_a_block_of_one_module_and_one_line_shows_everywhere(tmp_path, monkeypatch):
    add_block(clone_workflow(tmp_path / "clone", monkeypatch), "endings", TOY)
    features = {"use": ["statistics", "endings"], "endings": {"letters": 3}}
    study = make_study(tmp_path / "study", features=features, models=["stack"], report="full")
    run_snakemake(study)
    outcome = Outcome(study)
    assert outcome.score("accuracy") > 0.7
    assert "-urr" in set(outcome.table("targets/label/coefficients")["feature"])
    ablation = pd.read_csv(outcome.folder / "tables/label-blocks.csv").set_index("Evidence")
    assert ablation.loc["endings", "With"] > ablation.loc["endings", "Without"] + 0.2
    assert "-urr" in (outcome.folder / "tables/label-top-terms.csv").read_text()
    assert "the last 3 letters of its words" in (outcome.folder / "methods.md").read_text()

    model = outcome.folder / "targets/label/model"
    saved = json.loads(zipfile.ZipFile(model).read("contents.json"))
    assert saved["model"]["inputs"]["extraction"]["blocks"][-1]["values"] == {
        "entries": {"letters": 3}
    }
    command(
        "corpusmill", "predict", model, study / "pages/900.html", "--output", tmp_path / "a.csv"
    )
    expected = outcome.table("predictions").set_index("id").loc["900.html", "label_confidence"]
    assert pd.read_csv(tmp_path / "a.csv")["label_confidence"].item() == pytest.approx(expected)
    monkeypatch.undo()
    assert 'unknown block, "endings.v1"' in refusal("predict", model, study / "pages")


def test_a_learner_that_takes_texts_is_given_them_and_nothing_else(tmp_path, monkeypatch):
    package = clone_workflow(tmp_path / "clone", monkeypatch)
    add_block(package, "raw", TEXTS)
    with (package / "models/registry.py").open("a") as registry:
        registry.write(READING_LEARNER)
    study = make_study(tmp_path / "s", features={"use": ["words", "raw"]}, models=["reader", "svm"])
    run_snakemake(study)
    given = (study / "results/logs/fit_model/label/1/reader.log").read_text().splitlines()[0]
    assert given.removeprefix("was given ") in {row["text"] for row in invent_rows(60)}
    assert Outcome(study).score("accuracy", model="svm") > 0.7


@pytest.mark.parametrize("has_network", [False, True])
def test_one_more_declared_feature_redoes_no_other_block(tmp_path, has_network):
    need_encoder(ENGLISH)
    use = ["declared", "statistics", "words", "markup", "embeddings"]
    declared = {"images": {"count": "img"}}
    sections = {"models": ["stack"], "network": {"edges": "edges.csv"} if has_network else None}
    study = make_study(tmp_path, features={"use": use, "declared": declared}, **sections)
    write_sheet(study / "edges.csv", [{"source": "000.html", "target": "003.html"}])
    run_snakemake(study)
    declared |= {"rate": {"ratio": ["images", "word_count"]}}
    configure(study, features={"use": use, "declared": declared}, **sections)
    per_block = ("extract", "aggregate", "scale", "fit_members", "split")
    assert [job for job in run_snakemake(study) if job.startswith(per_block)] == [
        "aggregate_features/declared",
        "extract_declared/labelled-00001",
        "extract_declared/unlabelled-00001",
        "fit_members/label/1/declared",
        "scale_features/1/declared",
    ]
    assert Outcome(study).files() == cold_files(study)
    assert run_snakemake(study) == []


def test_a_document_that_a_new_feature_is_too_slow_for_fails_only_while_that_is_there(tmp_path):
    rows = invent_rows(60)
    rows[0]["text"] = "x" * 80
    study = make_study(tmp_path, rows)
    run_snakemake(study)
    before = Outcome(study).files()
    configure(study, features={"declared": {"slow": {"pattern": "(x+)+y"}}})
    done = command("corpusmill", "run", study)
    assert (done.returncode, done.stderr[:35]) == (2, "The document 000.html can no longer")
    run_snakemake(study)
    assert Outcome(study).table("documents")["status"][0] == "failed"
    assert "000.html" not in set(Outcome(study).table("split")["id"])
    configure(study)
    run_snakemake(study)
    assert Outcome(study).files() == before
