import random
import shutil
from itertools import permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from needs import need_encoder, need_pytorch
from studies import Outcome, check, command, configure, run_snakemake, run_steps, write_sheet

import corpusmill
from corpusmill import extras, paths
from corpusmill.encoders import files
from corpusmill.encoders.encoder import encode_texts
from corpusmill.encoders.settings import settle_encoder
from corpusmill.models.fine_tuning.folds import count_encoders
from corpusmill.preprocessing.matrix import Matrix

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ANIMALS = ["horse", "tiger", "rabbit", "eagle", "camel", "whale", "donkey", "lizard", "panda"]
FOODS = ["bread", "cheese", "soup", "pasta", "pizza", "butter", "salad", "sausage", "curry"]


def rows_of_pairs():
    """Only the order of its two words tells a text's labels."""
    pairs = [(animal, food) for animal in ANIMALS for food in FOODS]
    return [
        {
            "id": f"{place:02}{first}",
            "text": " ".join(pair[:: 1 if first == "animal" else -1]),
            "label": first if place % 9 else "",
            "tags": ("hunter|wild" if first == "animal" else "meal") if place % 9 else "",
            "size": 1000 * (first == "animal") + place if place % 9 else "",
            "part": "test" if place % 4 == 0 else "train",
        }
        for place, pair in enumerate(pairs)
        for first in ("animal", "food")
    ]


def study_of(folder, rows, model=MINILM, **sections):
    need_encoder(MINILM)
    write_sheet(folder / "texts.csv", rows)
    base = {
        "documents": {"path": "texts.csv"},
        "labels": None,
        "models": None,
        "effort": "fine_tuned",
        "features": {"use": ["words"], "words": {"ngrams": 1}, "embeddings": {"model": model}},
        "split": {"column": "part", "folds": 2},
    }
    configure(folder, **base | sections)
    return folder


def test_it_learns_word_order_for_every_kind_of_target_and_learns_no_test_label(tmp_path):
    need_pytorch()
    rows = rows_of_pairs()
    targets = {"label": {}, "tags": {"kind": "multilabel"}, "size": {"kind": "number"}}
    outcome = run_steps(study_of(tmp_path, rows, targets=targets, report="full"))
    assert outcome.score("accuracy", model="svm") < 0.6
    assert outcome.score("accuracy") > 0.95
    assert outcome.score("micro_f1", "tags") > 0.95
    assert outcome.score("r2", "size") > 0.8
    assert "fine-tuned encoder" in outcome.report
    assert "fine-tuned on the labels" in (outcome.folder / "methods.md").read_text()
    rest = outcome.table("predictions").query("label.isna()")
    assert (rest["label_predicted"] == rest["id"].str[2:]).mean() > 0.9

    code = (
        "import sys, corpusmill; sys.modules['torch'] = None;"
        "model = corpusmill.load_model(sys.argv[1]);"
        "print(*model.predict(['tiger soup', 'soup tiger'])['label_predicted'])"
    )
    (tmp_path / "apply.py").write_text(code)
    without_pytorch = command("apply", outcome.folder / "targets/label/model", cwd=tmp_path)
    assert without_pytorch.stdout == "animal food\n", without_pytorch.stderr

    def held_out():
        tables = (outcome.table(f"targets/{name}/predictions") for name in targets)
        return pd.concat(tables).drop(columns="truth")

    before, tests = held_out(), [row for row in rows if row["part"] == "test" and row["label"]]
    shuffled = random.Random(0).sample([dict(row) for row in tests], len(tests))
    for row, other in zip(tests, shuffled, strict=True):
        row |= {name: other[name] for name in targets}
    run_steps(study_of(tmp_path, rows, targets=targets))
    assert outcome.score("accuracy") < 0.8
    assert held_out().equals(before)


def test_training_the_layers_learns_what_no_linear_model_of_frozen_vectors_can(monkeypatch):
    """The class is whether two words are in the order of a list."""
    need_pytorch()
    need_encoder(MINILM)
    from corpusmill.models.fine_tuning import training

    words = sorted(ANIMALS + FOODS)
    pairs = list(permutations(words, 2))
    random.Random(0).shuffle(pairs)
    texts = [f"{one} and {other}" for one, other in pairs]
    truth = np.array([words.index(one) < words.index(other) for one, other in pairs], dtype=int)
    settings = settle_encoder(MINILM, None, 1024)
    given = (settings, texts[60:], encode_texts(texts[60:], settings, None), np.eye(2)[truth[60:]])
    held = Matrix(None, {}, texts={"any": pa.array(texts[:60])})

    def accuracy():
        return (
            training.train_encoder(*given, "classes", 0).scores(held).argmax(1) == truth[:60]
        ).mean()

    trained = accuracy()
    monkeypatch.setattr(training, "track", lambda *_: [])  # no batch is trained on
    probe = accuracy()
    assert probe < 0.7 < 0.85 < trained


def test_another_kind_of_encoder_is_fine_tuned_resumed_by_fold_and_saved(tmp_path, monkeypatch):
    need_pytorch()
    need_encoder(MINILM)
    import transformers

    config = transformers.DistilBertConfig(dim=32, n_layers=2, n_heads=2, hidden_dim=64)
    transformers.set_seed(0)
    transformers.DistilBertModel(config).save_pretrained(tmp_path / "tiny")
    shutil.copy(files.model_folder(MINILM) / files.TOKENIZER, tmp_path / "tiny")
    study = study_of(tmp_path, rows_of_pairs(), "tiny")
    outcome = run_steps(study)
    (study / paths.fold_encoder("label", "1", "2")).unlink()
    (study / paths.RECEIPT).unlink()
    (study / paths.refitted("label")).unlink()
    ran = run_snakemake(study)
    assert [job for job in ran if job.startswith("fine_tune")] == ["fine_tune/label/1/2"]

    monkeypatch.chdir(study)
    rest = Outcome(study).table("predictions").query("label.isna()")
    texts = {row["id"]: row["text"] for row in rows_of_pairs()}
    model = corpusmill.load_model(outcome.folder / "targets/label/model")
    again = model.predict([texts[id] for id in rest["id"]])
    assert np.allclose(again["label_p_food"], rest["label_p_food"], atol=1e-4)


def test_without_labels_nothing_is_fine_tuned_or_said_to_be(tmp_path):
    need_pytorch()
    targets = {"topic": {"classes": ["animals", "food"]}}
    outcome = run_steps(study_of(tmp_path, rows_of_pairs(), targets=targets, split=None))
    assert "fine-tuned" not in (outcome.folder / "methods.md").read_text()


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"models": ["svm"]}, "lacks the stack"),
        ({"effort": "pretrained", "features": {"use": ["fine_tuned"]}}, "Add effort: fine_tuned"),
        ({}, r'(?s)effort: fine_tuned needs torch and transformers.*install "\.\[fine-tuned\]"'),
    ],
)
def test_what_cannot_be_fine_tuned_is_refused_at_once(tmp_path, monkeypatch, sections, message):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(corpusmill.UserError, match=message):
        check(study_of(tmp_path, rows_of_pairs(), **sections))


def test_more_labels_or_outer_folds_get_fewer_encoders():
    assert [count_encoders(n, 1, 5) for n in (100, 5000, 8000, 10**6)] == [5, 5, 3, 2]
    assert (count_encoders(2000, 5, 5), count_encoders(100, 1, 3)) == (3, 3)
