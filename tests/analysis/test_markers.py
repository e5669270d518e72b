import random

import pandas as pd
from studies import TOPICS, invent_rows, make_study, run_steps


def markers(outcome, target):
    path = outcome.folder / f"tables/{target}-top-terms.csv"
    return pd.read_csv(path) if path.exists() else pd.DataFrame()


def test_of_twenty_shuffles_of_the_labels_at_most_three_list_any_marker(tmp_path):
    rows, names = invent_rows(150), [f"shuffle{seed}" for seed in range(20)]
    for name in names:
        labels = random.Random(name).sample([row["label"] for row in rows], len(rows))
        rows = [row | {name: label} for row, label in zip(rows, labels, strict=True)]
    targets = {name: {} for name in ("label", *names)}
    outcome = run_steps(make_study(tmp_path, rows, targets=targets, report="full"))
    assert {word for words in TOPICS.values() for word in words} <= set(
        markers(outcome, "label")["Feature"]
    )
    assert sum(not markers(outcome, name).empty for name in names) <= 3


def test_a_zones_example_comes_from_that_zone(tmp_path):
    rows = [
        row
        | {"text": f"body {row['label']} {row['text']}</p><h1>a heading about {row['label']}</h1>"}
        for row in invent_rows(90)
    ]
    make_study(tmp_path, rows, features={"use": ["zones"]}, report="full")
    examples = markers(run_steps(tmp_path), "label")["Example"]
    assert len(examples) >= 3
    assert all("heading about" in each and "body" not in each for each in examples)
