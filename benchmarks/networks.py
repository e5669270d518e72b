"""Classification by links: on cora and webkb, and at a million nodes."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.bench import Bench, measure, print_table
from corpusmill.corpus.edges import read_edges
from corpusmill.features.graph import Graph, Relation
from corpusmill.models.propagation import propagate

_NODES, _EDGES, _CLASSES = 1_000_000, 10_000_000, 4


def corpora(bench: Bench) -> Iterator[list[object]]:
    study = bench.study("cora", "cora-wvrn")
    study.run()
    yield ["cora, ten folds, wvrn", f"accuracy {study.model('wvrn')['test']['accuracy']:.3f}"]

    labels = bench.labels("cora")
    labels["label"] = np.random.default_rng(0).permutation(labels["label"])
    study = bench.study(
        "cora",
        None,
        labels,
        split={},
        report="brief",
        models=["naive_bayes", "wvrn", "svm", "tree", "knn", "stack"],
    )
    study.run()
    models = study.json("targets/*/metrics.json")["models"]
    yield [
        "cora, shuffled labels: Matthews correlation, which is 0 by chance",
        ", ".join(f"{name} {each['test']['mcc']:z.3f}" for name, each in models.items()),
    ]

    labels = bench.labels("webkb")
    labels.loc[labels["label"] == "other", "label"] = ""
    features = {"use": ["statistics"], "url_column": "url"}
    study = bench.study(
        "webkb",
        None,
        labels,
        features=features,
        network={"edges": "links"},
        split={},
        models=["wvrn"],
        report="brief",
    )
    study.run()
    given, found = (
        pd.read_csv(study.folder / "edges.csv"),
        pd.read_parquet(study.result("edges.parquet")),
    )
    recovered = len(given.merge(found, on=["source", "target"])) / len(given)
    yield ["webkb, `edges: links`", f"{recovered:.1%} of edges.csv recovered; {len(found):,} found"]
    wvrn = study.model("wvrn")
    yield [
        "webkb without `other`, wvrn",
        f"auto picks {wvrn['parameters']['relation']}; accuracy {wvrn['test']['accuracy']:.3f}",
    ]


def large(bench: Bench) -> Iterator[list[object]]:
    """Four in five links stay within a class, and one page has 100,000 of them."""
    chance, path = np.random.default_rng(0), bench.work / "edges.csv"
    sources, targets = chance.integers(_NODES, size=(2, _EDGES))
    targets = np.where(
        chance.random(_EDGES) < 0.8, targets - targets % _CLASSES + sources % _CLASSES, targets
    )
    sources[:100_000] = 0
    pd.DataFrame({"source": sources, "target": targets}).to_csv(path, index=False)
    for relation in ("direct", "cocitation"):
        cost = measure(
            "-c", f"from benchmarks.networks import solve; solve({str(path)!r}, {relation!r})"
        )
        yield [
            "a million nodes, ten million edges, a tenth labelled: read the CSV and run wvRN, "
            f"{relation}",
            f"{cost.seconds:.0f} s, {cost.gigabytes:.1f} GB; accuracy {cost.output}",
        ]


def solve(path: str, relation: Relation) -> None:
    ids, classes = list(map(str, range(_NODES))), np.arange(_NODES) % _CLASSES
    graph, known = Graph(pa.array(ids), read_edges(Path(path), ids)[0]), np.arange(_NODES // 10)
    scores = propagate(graph, relation, known, np.eye(_CLASSES)[classes[known]])
    sys.stdout.write(f"{(scores.argmax(axis=1) == classes)[len(known) :].mean():.3f}")


if __name__ == "__main__":
    bench = Bench(__doc__)
    print_table(["Check", "Measured"], (row for part in (corpora, large) for row in part(bench)))
