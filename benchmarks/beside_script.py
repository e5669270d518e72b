"""corpusmill beside the usual hand-written script."""

import json
import runpy
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, Study, in_turn, measure
from benchmarks.goals import at_least
from corpusmill.workflow.warm import ONE_THREAD, THRIFTY_MEMORY


def rows(bench: Bench) -> Iterator[list[str]]:
    script = bench.shared / "baseline/usual_script.py"
    selectors = runpy.run_path(str(script))["SELECTORS"]
    for corpus in ("webkb", "wcxb"):
        documents = bench.corpus(corpus) / "documents"
        for path in documents.iterdir():
            path.read_bytes()  # so that neither side waits for the disk
        same, default = _same_study(bench, corpus, selectors), bench.study(corpus)
        by_hand = partial(measure, "-W", "ignore", script, bench.corpus(corpus), 2)
        cost, same_cost, default_cost = in_turn(
            bench.runs, by_hand, same.run_cold, default.run_cold
        )
        usual = json.loads(cost.output)
        yield at_least(12).of_times(f"{corpus}: the same study", same_cost, cost)
        ours, theirs = same.model()["test"]["macro_f1"], usual["macro_f1"]
        yield at_least(-0.01, "{:+.3f}").row(
            f"{corpus}: its macro-F1", ours - theirs, f"{ours:.3f} against {theirs:.3f}"
        )
        yield at_least(4).of_times(
            f"{corpus}: the default study, with its report", default_cost, cost
        )
        yield _extraction(f"{corpus}: extraction alone", documents, selectors, usual["extract_s"])


def _extraction(name: str, documents: Path, selectors: list[str], theirs: float) -> list[str]:
    command = ("-m", "benchmarks.extraction", documents, *selectors)
    runs = [measure(*command, environment=ONE_THREAD | THRIFTY_MEMORY) for _ in range(5)]
    times = np.array([list(map(float, run.output.split())) for run in runs])
    ours, in_jobs = np.median(times.sum(axis=1)), np.median(times[:, 0])
    return at_least(10).row(
        name,
        theirs / ours,
        f"{ours:.2f} s against {theirs:.1f} s; {theirs / in_jobs:.1f}× without start-up's "
        "listing and hashing",
    )


def _same_study(bench: Bench, corpus: str, selectors: list[str]) -> Study:
    return bench.study(
        corpus,
        features={
            "use": ["declared", "words"],
            "declared": {each: {"count": each} for each in selectors},
        },
        split={"column": "part"},
        network=None,
        selection={"method": "chi2", "k": 5000},
        models={
            "svm": {"C": [0.1, 1, 10], "class_weight": "none"},
            "naive_bayes": {"alpha": [0.01, 0.1, 1], "class_weight": "none"},
        },
        report="brief",
    )
