"""Whether the report finds known flaws in real corpora, and its figures withstand them."""

import shutil
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.bench import Bench, Study, measure, print_table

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


def groups(bench: Bench) -> Iterator[list[object]]:
    labels = bench.labels("book-success").set_index("id")
    for how, has_authors in (("in the first sheet", True), ("nowhere", False)):
        first = labels.sample(300, random_state=0)[["label", "group"]]
        if has_authors:
            first = labels[["group"]].join(first["label"])
        sections = _QUICK | {"report": "full", "split": {"group_column": "group"}}
        study = bench.study("book-success", None, first.reset_index(), **sections)
        study.run()
        offered = pd.read_csv(study.result("targets/*/label_next.csv"))
        (study.folder / "rounds").mkdir()
        filled = offered.assign(label=offered["id"].map(labels["label"]))
        filled.to_csv(study.folder / "rounds/01.csv", index=False)
        study.run()
        share = study.json("targets/*/prevalence.json")["failure"]
        split = pd.read_parquet(study.result("split.parquet")).query("not left_out")
        authors = split["id"].map(labels["group"])
        shared = authors[split["part"] == "test"].isin(authors[split["part"] == "train"])
        yield [
            f"book-success, 300 labels and then `label_next.csv`, whose authors stand {how}",
            f"share of `failure` {share['low']:.3f} to {share['high']:.3f}, where the truth is "
            f"{(labels['label'] == 'failure').mean():.3f}; {shared.sum()} of {len(shared)} test "
            f"books share an author with training; {_severity(study, 'missing_group')}",
        ]


def passages(bench: Bench) -> Iterator[list[object]]:
    rows = []
    for book in bench.labels("book-success").sample(100, random_state=0).itertuples():
        words = (bench.corpus("book-success") / "documents" / book.id).read_text().split()
        rows += [
            (f"{book.id}-{n}", " ".join(words[300 * n : 300 * n + 300]), book.id, book.label)
            for n in range(min(10, len(words) // 300))
        ]
    table = bench.work / "passages.csv"
    pd.DataFrame(rows, columns=["id", "text", "book", "label"]).to_csv(table, index=False)
    plain, proposed = bench.invented(table, table), Study(bench.work / "studies/passages")
    shutil.rmtree(proposed.folder, ignore_errors=True)
    measure("-m", "corpusmill", "init", proposed.folder, "--documents", table, "--target", "label")
    for how, study in (("without a group", plain), ("as `init` sets it up", proposed)):
        study.run()
        yield [
            f"Passages of 100 books with a column `book`, {how}",
            f"macro-F1 {study.model()['test']['macro_f1']:.3f}; {_severity(study, 'likely_group')}",
        ]


def promises(bench: Bench) -> Iterator[list[object]]:
    study = bench.study("webkb", report="brief")
    study.run()
    tested = _tested(study).query("label_predicted == 'department'")
    yield [
        "webkb, whose test pages are from other universities",
        f"confidence in `department` {tested['label_confidence'].mean():.2f}, right "
        f"{(tested['label'] == 'department').mean():.2f}; {_severity(study, 'miscalibrated')}",
    ]
    study = bench.study("movie-revenue", split={}, report="brief")
    study.run()
    films = _tested(study).sort_values("weekend_gross_predicted")
    held = films.eval("weekend_gross_low <= weekend_gross <= weekend_gross_high").to_numpy()
    tenths = np.array_split(held, 10)
    yield [
        f"movie-revenue, the 90% ranges of {len(held)} films drawn at random",
        f"{held.mean():.0%} hold; {np.concatenate(tenths[4:6]).mean():.0%} in the middle fifth of "
        f"predictions, and {tenths[-1].mean():.0%} in the top tenth",
    ]
    labels = bench.labels("financial-phrasebank")
    noise = np.random.default_rng(0).normal(0, 500, len(labels))
    labels["dollars"] = (1000 * labels["text"].str.count(r"(?i)\bprofit\b") + noise).round()
    sections = {"features": {"words": {"weighting": "count"}}, "models": ["ridge"]}
    targets = {"dollars": {"kind": "number"}}
    study = bench.study("financial-phrasebank", None, labels, targets=targets, **sections)
    study.run()
    table = pd.read_parquet(study.result("targets/*/coefficients.parquet"))
    [found] = table.query("feature == 'profit'").itertuples()
    yield [
        "financial-phrasebank, $1,000 planted for each “profit”, with `ridge`",
        f"${found.coefficient:,.0f} a {found.per}, from a weight of {found.weight:,.0f}",
    ]


def _tested(study: Study) -> pd.DataFrame:
    split = pd.read_parquet(study.result("split.parquet")).query("part == 'test'")
    return pd.read_parquet(study.result("predictions.parquet")).merge(split["id"])


def _severity(study: Study, code: str) -> str:
    found = study.findings(code)
    return f"`{code}` is {found[0]['severity']}" if found else f"no `{code}`"


if __name__ == "__main__":
    bench, parts = Bench(__doc__), (splits, wrong_labels, groups, passages, promises)
    print_table(
        ["Study", "Measured"],
        (row for part in parts for row in part(bench)),
    )
