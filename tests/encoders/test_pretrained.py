import random

import numpy as np
import pandas as pd
import pytest
from builders import matrix_of
from needs import need_encoder
from sklearn.kernel_ridge import KernelRidge
from studies import Outcome, check, cold_files, configure, run_snakemake, run_steps, write_sheet

import corpusmill
from corpusmill.encoders.catalogue import ENGLISH
from corpusmill.models.learner import Examples
from corpusmill.models.learners import kernel

WORDS = {
    "animals": "horse tiger sparrow salmon rabbit zebra otter eagle camel whale donkey lizard "
    "beaver falcon moose panda walrus badger parrot leopard hamster giraffe dolphin squirrel",
    "food": "bread cheese soup pasta pizza butter yogurt salad sausage pancake noodles porridge "
    "omelette biscuit lasagna sandwich pudding curry muffin burrito risotto waffle bagel stew",
    "music": "violin piano trumpet guitar flute cello opera sonata melody choir drums saxophone "
    "symphony clarinet banjo harp jazz concerto chord orchestra trombone oboe ballad rhythm",
}


def rows_of(per_class):
    """No word is in two documents, so counts of words can learn nothing."""
    return [
        {
            "id": f"{place:02}{name}",
            "text": f"They talked about the {word}.",
            "label": name if place < per_class else "",
            "tags": f"{name}|{'living' if name == 'animals' else 'made'}"
            if place < per_class
            else "",
            "size": 10 * list(WORDS).index(name) + place % 3 if place < per_class else "",
            "part": "test" if place % 4 == 0 else "train",
        }
        for name, words in WORDS.items()
        for place, word in enumerate(words.split())
    ]


def study_of(folder, rows, **sections):
    need_encoder(ENGLISH)
    write_sheet(folder / "texts.csv", rows)
    base = {
        "documents": {"path": "texts.csv"},
        "labels": None,
        "models": None,
        "effort": "pretrained",
    }
    configure(
        folder, **base | {"features": {"use": ["words"]}, "split": {"column": "part"}} | sections
    )
    return folder


def test_an_encoder_knows_unseen_words_for_every_kind_of_target_and_learns_no_test_label(tmp_path):
    rows = rows_of(20)
    targets = {"label": {}, "tags": {"kind": "multilabel"}, "size": {"kind": "number"}}
    outcome = run_steps(study_of(tmp_path, rows, targets=targets, report="full"))
    assert outcome.score("accuracy", model="svm") < 0.5 < 0.85 < outcome.score("accuracy")
    assert outcome.score("micro_f1", "tags") > 0.8
    assert outcome.score("r2", "size") > 0.5
    assert ENGLISH in (outcome.folder / "methods.md").read_text()
    model = corpusmill.load_model(outcome.folder / "targets/label/model")
    assert model.predict(["A wolf howled.", "Fresh tortillas."])["label_predicted"].tolist() == [
        "animals",
        "food",
    ]

    def held_out():
        tables = (outcome.table(f"targets/{name}/predictions") for name in targets)
        return pd.concat(tables).drop(columns="truth")

    before, tests = held_out(), [row for row in rows if row["part"] == "test" and row["label"]]
    for row, other in zip(
        tests, random.Random(0).sample([dict(row) for row in tests], 15), strict=True
    ):
        row |= {name: other[name] for name in targets}
    run_steps(study_of(tmp_path, rows, targets=targets))
    assert held_out().equals(before)


def test_an_incremental_run_equals_a_cold_one(tmp_path):
    targets = {"label": {}, "tags": {"kind": "multilabel"}}
    run_steps(study_of(tmp_path, rows_of(12)[:-5], targets=targets))
    assert run_steps(study_of(tmp_path, rows_of(16), targets=targets)).files() == cold_files(
        tmp_path
    )


@pytest.mark.parametrize(("landmarks", "tolerance"), [(300, 1e-3), (200, 0.05)])
def test_the_kernel_model_is_scikit_learns_or_with_landmarks_near_it(
    monkeypatch, landmarks, tolerance
):
    monkeypatch.setattr(kernel, "MOST_LANDMARKS", landmarks)
    points = np.random.default_rng(0).normal(size=(400, 8)) + 3
    truth = np.sin(points[:300, 0]) + points[:300, 1]
    examples = Examples(matrix_of(points[:300], "embeddings"), truth, "number", "mae", 0)
    found = kernel.KERNEL.fit(examples, {"alpha": 1.0}).scores(
        matrix_of(points[300:], "embeddings")
    )
    centred = points - points[:300].mean(axis=0)
    units = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    # On the sphere, 1.5 (cosine − 1) is −0.75 times the squared distance.
    reference = KernelRidge(kernel="rbf", gamma=0.75).fit(units[:300], truth - truth.mean())
    assert found[:, 0] == pytest.approx(
        reference.predict(units[300:]) + truth.mean(), abs=tolerance
    )


CODEBOOK = {"animals": "Wild and farm animals.", "food": "Meals and cooking.", "music": None}


def test_a_codebook_alone_gives_predictions_but_no_score_probability_or_interval(tmp_path):
    targets = {"topic": {"classes": CODEBOOK}}
    study = study_of(tmp_path, rows_of(0), targets=targets, report="full", split=None)
    run_snakemake(study)
    outcome = Outcome(study)
    predictions = outcome.table("predictions")
    assert (predictions["topic_predicted"] == predictions["id"].str[2:]).mean() > 0.85
    assert predictions[["topic", "topic_confidence", "topic_p_food"]].isna().all(axis=None)
    assert outcome.metrics("topic")["models"]["codebook"]["test"] is None
    assert outcome.json("targets/topic/prevalence")["food"]["low"] is None
    assert outcome.findings("no_labels")[0]["severity"] == "serious"
    assert "no score, no probability and no interval" in outcome.report
    model = corpusmill.load_model(outcome.folder / "targets/topic/model")
    assert model.predict(["A wolf howled."])["topic_predicted"][0] == "animals"
    with pytest.raises(corpusmill.UserError, match="first round is drawn with --method random"):
        corpusmill.Study(study).label(5, method="uncertain")
    path = corpusmill.Study(study).label(20).path
    sheet = pd.read_csv(path, dtype=str)
    sheet.assign(topic=sheet["id"].str[2:]).to_csv(path, index=False)
    run_snakemake(study)
    assert outcome.metrics("topic")["n_test"] and not outcome.findings("no_labels")
    assert outcome.files() == cold_files(study)


def test_a_codebook_helps_a_few_labels_and_stands_beside_a_target_that_has_them(tmp_path):
    targets = {"label": {"classes": CODEBOOK}, "topic": {"classes": CODEBOOK}}
    rows = [row | {"part": "train"} for row in rows_of(3)]
    outcome = run_steps(study_of(tmp_path, rows, targets=targets, report="full"))
    rest = outcome.table("predictions").query("label.isna()")
    for name in targets:
        assert (rest[f"{name}_predicted"] == rest["id"].str[2:]).mean() > 0.85
    assert "codebook, adapted to the corpus" in outcome.report


def test_a_misspelt_target_is_not_taken_for_one_without_labels(tmp_path):
    with pytest.raises(corpusmill.UserError, match='Did you mean "label"'):
        check(study_of(tmp_path, rows_of(5), targets={"lable": {"classes": CODEBOOK}}))


def test_classes_that_are_only_codes_get_no_say_until_they_are_described(tmp_path):
    codes = dict(zip(WORDS, "123", strict=True))
    rows = [row | {"label": codes.get(row["label"], "")} for row in rows_of(5)]
    assert not check(study_of(tmp_path, rows, split=None)).codebooks
    targets = {"label": {"classes": {code: name for name, code in codes.items()}}}
    codebooks = check(study_of(tmp_path, rows, split=None, targets=targets)).codebooks
    assert codebooks["label"].texts == ["1: animals", "2: food", "3: music"]


def test_a_few_labels_that_share_no_word_do_not_stop_a_study_with_a_codebook(tmp_path):
    rows = [row | {"text": row["text"].split()[-1]} for row in rows_of(2)]
    targets = {"label": {"classes": CODEBOOK}}
    outcome = run_steps(study_of(tmp_path, rows, targets=targets, split=None, report="full"))
    rest = outcome.table("predictions").query("label.isna()")
    assert (rest["label_predicted"] == rest["id"].str[2:]).mean() > 0.85
