"""Whether the report finds known flaws in real corpora, and estimates their shares."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.bench import Bench, print_table

_QUICK = {
    "features": {"use": ["words"], "words": {"ngrams": 1}},
    "models": ["naive_bayes"],
    "report": "brief",
}


def splits(bench: Bench) -> Iterator[list[object]]:
    study, labels = (
        bench.study("wcxb", None, None, split={"column": "split"}, **_QUICK),
        bench.labels("wcxb"),
    )
    study.run()
    [finding] = study.findings("duplicate_across_split")
    copies = labels[(labels["split"] == "test") & labels["duplicate_of"].str.startswith("dev")]
    trained = pd.read_parquet(study.result("targets/*/predictions.parquet")).query(
        "part == 'train'"
    )["id"]
    yield [
        "wcxb, its published split",
        f"{len(finding['ids'])} test pages reported, among them "
        f"{copies['id'].isin(finding['ids']).sum()} of the {len(copies)} byte-identical ones, "
        f"of whose twins {copies['duplicate_of'].isin(trained).sum()} were trained on",
    ]
    study = bench.study("book-success", None, None, **_QUICK)
    study.run()
    [finding] = study.findings("group_leak")
    yield [
        "book-success, its own split",
        f"{finding['severity']}: {len(finding['ids'])} test books share an author with training",
    ]


def wrong_labels(bench: Bench) -> Iterator[list[object]]:
    labels = bench.labels("polarity-v2")
    flipped = labels.sample(frac=0.05, random_state=0).index
    labels.loc[flipped, "label"] = labels["label"].map({"pos": "neg", "neg": "pos"})
    study = bench.study("polarity-v2", None, labels)
    study.run()
    head = pd.read_csv(study.result("targets/*/review.csv"))["id"][:50]
    yield [
        "polarity-v2, 5% of labels flipped",
        f"{head.isin(labels['id'][flipped]).sum()} of the first 50 rows of review.csv are flipped",
    ]


def shares(bench: Bench) -> Iterator[list[object]]:
    widths, hits = [], 0
    for seed in range(10):
        labels = bench.labels("sms-spam")
        true_share = (labels["label"] == "spam").mean()
        kept = labels.groupby("label").sample(200, random_state=seed).index
        labels.loc[~labels.index.isin(kept), "label"] = ""
        study = bench.study("sms-spam", None, labels, split={}, seed=seed)
        study.run("--until", "estimate_shares", "--quiet", "all")
        spam = study.json("targets/*/prevalence.json")["spam"]
        widths.append(spam["high"] - spam["low"])
        hits += spam["low"] <= true_share <= spam["high"]
    yield [
        "sms-spam, 200 labels of each class",
        f"the interval for spam's share is {np.mean(widths):.3f} wide on average, and holds the "
        f"truth for {hits} of 10 seeds",
    ]


if __name__ == "__main__":
    bench = Bench(__doc__)
    print_table(
        ["Study", "Measured"],
        (row for part in (splits, wrong_labels, shares) for row in part(bench)),
    )
