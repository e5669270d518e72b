import random

import numpy as np
import pandas as pd
from studies import invent_rows, make_study, run_steps, write_sheet


def test_shuffling_the_test_labels_changes_no_prediction_and_no_choice(tmp_path):
    rows = invent_rows(90)
    study = make_study(
        tmp_path,
        rows,
        split={"column": "part"},
        selection={"k": [5, 50]},
        models="auto",
        targets={"label": {}, "stars": {"kind": "ordinal"}, "price": {"kind": "number"}},
    )

    def outcome():
        results = run_steps(study)
        tables = [
            results.table(f"targets/{name}/predictions") for name in ("label", "stars", "price")
        ]
        return pd.concat(tables), [
            results.metrics(name)["chosen"] for name in ("label", "stars", "price")
        ]

    before, chosen = outcome()
    tests = [row for row in rows if row["part"] == "test"]
    for name in ("label", "stars", "price"):
        for row, value in zip(
            tests, random.Random(0).sample([row[name] for row in tests], len(tests)), strict=True
        ):
            row[name] = value
    write_sheet(study / "labels.csv", rows)
    after, chosen_after = outcome()
    assert not before["truth"].equals(after["truth"])
    assert before.drop(columns="truth").equals(after.drop(columns="truth"))
    assert chosen == chosen_after


def test_selecting_20_of_5000_noise_words_finds_nothing(tmp_path):
    accuracies = []
    for seed in range(10):
        chance = random.Random(seed)
        rows = [
            {
                "id": f"{n}.html",
                "label": chance.choice("ab"),
                "text": " ".join(f"w{chance.randrange(5000)}" for _ in range(300)),
            }
            for n in range(200)
        ]
        study = make_study(
            tmp_path / str(seed),
            rows,
            0,
            selection={"method": "chi2", "k": 20},
            report="brief",
            features={"use": ["words"], "words": {"ngrams": 1}},
            models=["naive_bayes", "svm"],
            seed=seed,
        )
        models = run_steps(study).metrics()["models"]
        accuracies.append([models[name]["cv"]["accuracy"] for name in ("naive_bayes", "svm")])
    assert np.mean(accuracies, axis=0).max() < 0.56
