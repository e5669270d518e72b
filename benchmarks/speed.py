"""corpusmill beside the usual hand-written script, on two cores."""

import json
import multiprocessing
import runpy
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas  # noqa: F401 (loaded before the clock starts, as the script's libraries are)

from benchmarks.bench import Bench, measure, print_table
from corpusmill.config.declared import Declared
from corpusmill.corpus.items import Item
from corpusmill.corpus.shards import Entry, batches, hash_files
from corpusmill.features.extraction import Extraction, extract


def _extract(root: Path, extraction: Extraction, entries: list[Entry]) -> None:
    extract(entries, root, extraction)


def extraction_seconds(root: Path, selectors: list[str]) -> float:
    """Read, hash, parse, run the selectors, take the text and its statistics, count 1-2-grams."""
    declared = {selector: Declared(count=selector) for selector in selectors}
    start = time.perf_counter()
    items = [Item(path.name, path.name) for path in sorted(root.iterdir())]
    shards = batches([Entry(item.id, (item,)) for item in items], hash_files(root, items, {}))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.map(
            partial(_extract, root, Extraction(declared=declared, blocks=["words"])), shards, 1
        )
    return time.perf_counter() - start


def rows(bench: Bench) -> Iterator[list[object]]:
    script = bench.shared / "baseline/usual_script.py"
    selectors = runpy.run_path(str(script))["SELECTORS"]
    for corpus in ("webkb", "wcxb"):
        usual = json.loads(measure("-W", "ignore", script, bench.corpus(corpus), 2).output)
        same = bench.study(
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
        times = {
            "the same study": (usual["total_s"], same.run().seconds),
            "extraction alone": (
                usual["extract_s"],
                extraction_seconds(bench.corpus(corpus) / "documents", selectors),
            ),
            "the whole default study": (usual["total_s"], bench.study(corpus).run().seconds),
        }
        for name, (theirs, ours) in times.items():
            yield [f"{corpus}: {name}", f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}×"]
        yield [
            f"{corpus}: macro-F1 of the same study",
            f"{usual['macro_f1']:.3f}",
            f"{same.model()['test']['macro_f1']:.3f}",
            "",
        ]


if __name__ == "__main__":
    print_table(["Measure", "Script", "corpusmill", "Faster by"], rows(Bench(__doc__)))
