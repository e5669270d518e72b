"""Topics beside scikit-learn's LDA, and how long `find` and `explain` take."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.bench import Bench, Study, in_turn, measure, print_table
from benchmarks.goals import HEADER, at_least, at_most


def topics(bench: Bench) -> Iterator[list[str]]:
    sheet, table = bench.labels("ag-news"), bench.corpus("ag-news") / "labels.csv"

    def agreement(study: Study) -> float:
        shares = pd.read_parquet(study.result("topics.parquet")).set_index("id")
        return float(
            normalized_mutual_info_score(sheet["label"], shares.idxmax(axis=1)[sheet["id"]])
        )

    study = bench.study("ag-news", "ag-news-topics")
    ours, theirs = in_turn(
        bench.runs, study.run_cold, lambda: measure("-m", "benchmarks.lda", table, 4)
    )
    lda = normalized_mutual_info_score(sheet["label"], theirs.output.split())
    yield at_least(0.45, "{:.3f}").row(
        "ag-news: topics against sections", agreement(study), f"LDA has {lda:.3f}"
    )
    yield at_most(0.5, "{:.2f}×").of_times("Its time, against LDA's", ours, theirs)
    encoded = bench.study("ag-news", "ag-news-topics", features={"use": ["words", "embeddings"]})
    seconds = encoded.run().seconds
    yield at_least(0.6, "{:.3f}").row(
        "With an encoder", agreement(encoded), f"a run of {seconds:.0f} s"
    )


def commands(bench: Bench) -> Iterator[list[str]]:
    study = bench.study("webkb")
    [cold] = in_turn(bench.runs, study.run_cold)
    id = bench.labels("webkb").query("part == 'test'")["id"].iloc[0]
    for name, arguments, goal in (
        ("find", ["find", study.folder, "office hours"], 0.05),
        ("explain", ["explain", study.folder, id], 0.05),
        ("find --selector", ["find", study.folder, "--selector", "table img"], 0.1),
    ):
        [cost] = in_turn(bench.runs, partial(measure, "-m", "corpusmill", *arguments))
        yield at_most(goal, "{:.1%}").of_times(f"webkb: `{name}`, against the cold run", cost, cold)


if __name__ == "__main__":
    bench = Bench(__doc__)
    print_table(HEADER, chain(topics(bench), commands(bench)))
