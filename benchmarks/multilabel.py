"""Several labels and several coders: scores and times beside scikit-learn, and the intervals."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import f1_score

from benchmarks.bench import Bench, Study, measure, print_table
from benchmarks.labelling import Hidden, Player, Record

_FIRST_ROUND, _LATER_ROUND = 600, 150
_CLAIMS = ("Intervals given", "Shares held", "Macro-F1 held", "Micro-F1 held", "Confidence off by")


def marks(cells: pd.Series, classes: list[str]) -> pd.DataFrame:
    return cells.str.get_dummies("|").reindex(columns=classes, fill_value=0)


def scores(test: Any, seconds: float) -> str:
    return f"{test['micro_f1']:.3f}, {test['macro_f1']:.3f} ({seconds:.0f} s)"


def beside_the_peer(bench: Bench) -> Iterator[list[object]]:
    for corpus in ("goemotions", "popbert"):
        script, study = bench.shared / "baseline/peers.py", bench.study(corpus)
        peer = measure("-W", "ignore", script, "sklearn", bench.corpus(corpus), "--multilabel")
        seconds, test = study.run().seconds, study.model()["test"]
        yield [
            corpus,
            scores(test, seconds),
            scores(json.loads(peer.output), peer.seconds),
            f"{seconds / peer.seconds:.1f}",
            f"{_gap_to_scikit_learn(study):.0e}",
        ]


def _gap_to_scikit_learn(study: Study) -> float:
    metrics = study.json("targets/label/metrics.json")
    held = pd.read_parquet(study.result("targets/label/predictions.parquet"))
    held = held[(held["part"] == "test") & (held["model"] == metrics["chosen"])]
    both = [marks(held[name], list(metrics["classes"])) for name in ("truth", "prediction")]
    return max(
        abs(study.model()["test"][f"{mean}_f1"] - f1_score(*both, average=mean))
        for mean in ("micro", "macro", "weighted")
    )


def varied(bench: Bench) -> Iterator[list[object]]:
    """Each emotion is cut into several labels by the row's number."""
    table = bench.labels("goemotions")
    sheets = {"shuffled": table.assign(label=table["label"].sample(frac=1, random_state=0).array)}
    for parts in (1, 2, 4):
        ends = (table.index % parts).astype(str)
        cells = [
            cell.replace("|", f"{end}|") + end
            for cell, end in zip(table["label"], ends, strict=True)
        ]
        sheets[f"{28 * parts} labels"] = table.assign(label=cells)
    for name, sheet in sheets.items():
        study = bench.study("goemotions", sheet=sheet)
        cost, test, guess = study.run(), study.model()["test"], study.model("baseline")["test"]
        figures = (test["macro_f1"], guess["macro_f1"], test["mcc"])
        yield [
            name,
            *(f"{each:z.3f}" for each in figures),
            f"{cost.seconds:.0f} s",
            f"{cost.gigabytes:.1f} GB",
        ]


def coders(bench: Bench) -> Iterator[list[object]]:
    rows = pd.read_csv(bench.corpus("climate-stance") / "coders.csv", dtype=str)
    wide = rows.pivot(index=["id", "part"], columns="coder", values="label")
    published = bench.labels("climate-stance").set_index("id")["label"]
    for rule in ("majority", "dawid_skene"):
        targets, results = {"label": {"combine": rule}}, []
        for labels in ({"path": "coders.csv"}, {"path": "wide.csv", "coder_columns": list(wide)}):
            study = bench.study("climate-stance", targets=targets, labels=labels)
            wide.to_csv(study.folder / "wide.csv")
            study.run()
            results.append(study.json(".corpusmill.json")["files"])
        given = pd.read_parquet(study.result("predictions.parquet")).set_index("id")["label"]
        differing = [name for name in results[0] if results[0][name] != results[1].get(name)]
        yield [
            rule,
            given.isna().sum(),
            f"{(given == published[given.index]).mean():.1%}",
            ", ".join(differing),
        ]


class MultilabelPlayer(Player):
    def play(self) -> Iterator[tuple[str, Record]]:
        self.begin()
        self.label(self.corpus.size)
        yield "random", self.measure()
        self.label(self.corpus.round_size, method="uncertain")
        yield "then an uncertain round", self.measure()
        self.label(self.corpus.round_size, by="label")
        yield "then a round by predicted label", self.measure()

    def measure(self) -> Record:
        metrics, shares = self.study.metrics("label"), self.study.estimates("label")
        if not (intervals := metrics["models"][metrics["chosen"]]["interval"]):
            return {"Intervals given": [False]}
        classes, rest = list(metrics["classes"]), self.study.predictions().query("label.isna()")
        true, shares = marks(self.truth, classes), shares[shares["by"].isna()].set_index("class")
        truth = true.loc[rest["id"]].to_numpy()
        given = marks(rest["label_predicted"], classes).to_numpy()
        stated = rest[[f"label_p_{name}" for name in classes]].to_numpy()
        record: Record = {
            "Intervals given": [True],
            "Shares held": list((shares["low"] <= true.mean()) & (true.mean() <= shares["high"])),
            "Confidence off by": [abs((stated - truth)[given > 0].mean())],
        }
        for mean in ("macro", "micro"):
            low, high = intervals[f"{mean}_f1"]
            found = f1_score(truth, given, average=mean, zero_division=0)
            record[f"{mean.capitalize()}-F1 held"] = [low <= found <= high]
        return record


def play(corpus: Hidden, work: Path, seed: int) -> list[tuple[str, Record]]:
    return list(MultilabelPlayer(corpus, work / f"coverage-{os.getpid()}", seed).play())


def coverage(bench: Bench) -> Iterator[list[object]]:
    for name in ("goemotions", "popbert"):
        table = bench.labels(name)[["id", "text", "label"]].sample(6000, random_state=0)
        classes = sorted(set(table["label"].str.get_dummies("|")) - {"none"})
        sections = {"targets": {"label": {"kind": "multilabel", "classes": classes}}}
        corpus = Hidden(
            table.assign(half=table.index % 2),
            *(_FIRST_ROUND, _LATER_ROUND, ""),
            sections | {"estimate": {"by": ["half"]}},
        )
        ways = defaultdict[str, Record](lambda: defaultdict(list))
        for played in Parallel(2)(delayed(play)(corpus, bench.work, n) for n in range(bench.seeds)):
            for way, record in played:
                for claim, values in record.items():
                    ways[way][claim] += values
        for way, record in ways.items():
            means = [np.mean(record[claim]) for claim in _CLAIMS]
            yield [f"{name}: {way}", *(f"{each:.0%}" for each in means[:-1]), f"{means[-1]:.2f}"]


if __name__ == "__main__":
    bench = Bench(__doc__, seeds=30)
    print_table(
        ["Corpus", "corpusmill", "scikit-learn", "Time against it", "Scores off by"],
        beside_the_peer(bench),
    )
    print_table(["goemotions", "Macro-F1", "Baseline", "Matthews", "Time", "Memory"], varied(bench))
    print_table(["climate-stance", "Tied", "As published", "Files that differ"], coders(bench))
    print_table(["Labels", *_CLAIMS], coverage(bench))
