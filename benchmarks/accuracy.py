"""The default config on each corpus's `part` split, beside tuned scikit-learn and fastText."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import mean
from typing import Any

from benchmarks.bench import Bench, measure, print_table

CLASSED = (
    "webkb",
    "wcxb",
    "cora",
    "polarity-v2",
    "financial-phrasebank",
    "sms-spam",
    "book-success",
)
_PEERS = ("sklearn", "fasttext")


def peers(bench: Bench) -> dict[tuple[str, str], Any]:
    """Each peer has one thread, so two run at once, and their times are processor times."""
    runs = [(peer, corpus) for corpus in CLASSED for peer in _PEERS] + [
        ("sklearn", "movie-revenue")
    ]
    folders = {corpus: bench.corpus(corpus) for _, corpus in runs}

    def run(peer: str, corpus: str) -> Any:
        target = "weekend_gross" if corpus == "movie-revenue" else "label"
        script = bench.shared / "baseline/peers.py"
        return json.loads(
            measure("-W", "ignore", script, peer, folders[corpus], "--target", target).output
        )

    with ThreadPoolExecutor(2) as pool:
        return dict(zip(runs, pool.map(run, *zip(*runs, strict=True)), strict=True))


def classes(bench: Bench, rivals: dict[tuple[str, str], Any]) -> Iterator[list[object]]:
    cuts = []
    for corpus in CLASSED:
        study = bench.study(corpus)
        seconds, test = study.run().seconds, study.model()["test"]
        theirs = [rivals[peer, corpus] for peer in _PEERS]
        cuts.append(1 - (1 - test["macro_f1"]) / (1 - max(each["macro_f1"] for each in theirs)))
        yield [
            corpus,
            f"{test['macro_f1']:.3f} ({seconds:.0f} s)",
            *(f"{each['macro_f1']:.3f} ({each['cpu_s']:.0f} s)" for each in theirs),
            f"{cuts[-1]:.0%}",
            f"{test['accuracy']:.3f}",
            f"{study.result('report.html').stat().st_size / 1e6:.1f} MB",
        ]
    yield ["mean", "", "", "", f"{mean(cuts):.0%}", "", ""]


def numbers(bench: Bench, ridge: Any) -> Iterator[list[object]]:
    def row(name: str, scores: Any, seconds: float) -> list[object]:
        return [
            name,
            f"${scores['mae'] / 1e6:.2f}M",
            f"{scores['pearson_r']:.3f}",
            f"{seconds:.0f} s",
        ]

    yield row("scikit-learn, text", ridge, ridge["cpu_s"])
    for name, example in (("text", "movie-revenue"), ("text and columns", "movie-revenue-columns")):
        study = bench.study("movie-revenue", example)
        seconds = study.run().seconds
        yield row(f"corpusmill, {name}", study.model()["test"], seconds)


if __name__ == "__main__":
    bench = Bench(__doc__)
    rivals = peers(bench)
    print_table(
        ["Corpus", "corpusmill", "scikit-learn", "fastText", "Error cut by", "Accuracy", "Report"],
        classes(bench, rivals),
    )
    print_table(
        ["movie-revenue", "MAE", "r", "Time"], numbers(bench, rivals["sklearn", "movie-revenue"])
    )
