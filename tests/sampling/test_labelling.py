"""The coverage benchmark on a small invented corpus, and what labels of each origin lead to."""

import numpy as np
import pandas as pd
import pytest
from studies import FILLER, TOPICS, configure, run_steps

import corpusmill
from benchmarks.labelling import Hidden, Player

SECTIONS = {
    "features": {"use": ["words"], "words": {"ngrams": 1}},
    "models": {"svm": {"C": 0.3, "class_weight": "balanced"}},
    "estimate": {"by": ["year"], "regress": ["year"]},
}


def invent_corpus(size=2500):
    """Most texts are about cats, fish grow commoner with the years, and words err often."""
    chance, rows = np.random.default_rng(0), []
    for id in range(size):
        year = 2000 + id % 4
        fish = 0.06 + 0.04 * (year - 2000)
        label = chance.choice(list(TOPICS), p=[0.65 - fish, 0.35, fish])
        topics = [
            label if chance.random() < 0.65 else chance.choice(list(TOPICS)) for _ in range(4)
        ]
        words = [*chance.choice(FILLER, 8), *(chance.choice(TOPICS[topic]) for topic in topics)]
        rows.append({"id": f"d{id}", "text": " ".join(words), "label": label, "year": year})
    return pd.DataFrame(rows)


CORPUS = invent_corpus()


def test_every_way_of_labelling_gives_intervals_that_hold_or_gives_none(tmp_path):
    corpus = Hidden(CORPUS, 240, 60, "gills", SECTIONS, "year < 2002")
    played = [each for seed in range(2) for each in Player(corpus, tmp_path / "s", seed).play()]
    records = pd.DataFrame([{"way": way, **record} for way, record in played]).set_index("way")
    stopped = ["uncertain rounds, pasted in", "a third found by keyword", "only the early years"]
    assert records["given"].explode().to_list() == (~records.index.isin(stopped)).tolist()
    for claim in ("shares", "groups", "terms", "score"):
        assert records[claim].explode().mean() >= 0.9, claim
    assert records["misplaced"].explode().sum() == 0
    assert records["width"]["random, undeclared"].explode().max() < 0.8
    assert records["gap"]["equal numbers of each class"].explode().mean() < 0.1


def run_on(study, labelled, **sections):
    CORPUS.drop(columns="label").to_csv(study / "texts.csv", index=False)
    labelled.drop(columns=["text", "year"]).to_csv(study / "labels.csv", index=False)
    configure(study, documents={"path": "texts.csv"}, **SECTIONS | sections)
    return run_steps(study)


def test_with_equal_classes_the_saved_model_has_the_corpuss_probabilities(tmp_path):
    outcome = run_on(tmp_path, CORPUS.groupby("label").sample(120, random_state=0))
    rest = outcome.table("predictions").query("label.isna()").merge(CORPUS, on="id")
    assert rest["label_p_fish"].mean() == pytest.approx(
        (rest["label_y"] == "fish").mean(), abs=0.04
    )
    model = corpusmill.load_model(outcome.folder / "targets/label/model")
    assert model.predict(rest["text"][:50])["label_p_fish"].equals(rest["label_p_fish"][:50])
    assert outcome.json("targets/label/prevalence")["fish"]["method"] == "adjusted_counts"
    assert "weighted to the corpus&#39;s mix" in outcome.report


def test_labels_that_are_all_chosen_give_no_score_and_no_interval(tmp_path):
    outcome = run_on(tmp_path, CORPUS[:200], labels={"path": "labels.csv", "sampling": "chosen"})
    assert outcome.metrics()["n_test"] == 0
    assert outcome.table("targets/label/estimates")["low"].isna().all()
    assert outcome.table("targets/label/regression")["p"].isna().all()
    assert outcome.findings("unrepresentative_labels")[0]["severity"] == "serious"


def test_labels_that_are_declared_random_but_clearly_are_not_get_no_interval(tmp_path):
    early = CORPUS.query("year == 2000")[:200]
    outcome = run_on(tmp_path, early, labels={"path": "labels.csv", "sampling": "random"})
    assert outcome.json("targets/label/prevalence")["fish"]["low"] is None
    assert "100% have year 2000" in outcome.findings("unrepresentative_labels")[0]["message"]


def test_confidence_that_the_test_part_belies_is_reported(tmp_path):
    train = CORPUS[:1200].groupby("label").sample(100, random_state=0).assign(part="train")
    test = CORPUS[1200:].query("label != 'fish'").assign(part="test")
    outcome = run_on(tmp_path, pd.concat([train, test]), split={"column": "part"})
    [finding] = outcome.findings("miscalibrated")
    assert "predicts fish" in finding["message"] and "right for 0%" in finding["message"]
