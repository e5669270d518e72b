"""How often the intervals hold the truth, for each way of labelling corpora with hidden labels."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.bench import Bench, print_table
from benchmarks.efforts import NEWS
from benchmarks.labelling import Hidden, Player, Record

_BY_LENGTH = {"estimate": {"by": ["length"]}}
_BY_PARTY = {"estimate": {"by": ["party", "year", "party:year"], "regress": ["party + year"]}}
_COLUMNS = {
    "given": "Intervals given",
    "shares": "Shares held",
    "groups": "By group",
    "terms": "Coefficients",
    "score": "Score",
    "gap": "Confidence off by",
    "width": "Width",
    "group width": "By group",
    "term width": "Coefficients",
}


def corpora(bench: Bench) -> Iterator[tuple[str, Hidden]]:
    def table(name: str) -> pd.DataFrame:
        own = bench.labels(name)[["id", "text", "label"]]
        # A column that has nothing to do with the labelling: whether the text's length is even.
        return own.assign(length=own["text"].str.len().mod(2).map({0: "even", 1: "odd"}))

    manifestos = bench.labels("uk-manifestos")[["id", "text", "label", "party", "year"]]
    manifestos = manifestos.astype({"year": int})
    yield "uk-manifestos", Hidden(manifestos, 600, 100, r"\btax", _BY_PARTY, "year <= 1997")
    yield "ag-news", Hidden(table("ag-news"), 1000, 100, r"(?i)\b(?:oil|win)\b", _BY_LENGTH)
    yield (
        "financial-phrasebank",
        Hidden(table("financial-phrasebank"), 400, 100, r"\b(?:rose|fell)\b", _BY_LENGTH),
    )
    yield "sms-spam", Hidden(table("sms-spam"), 400, 100, r"(?i)\bfree\b", _BY_LENGTH)


def play(corpus: Hidden, work: Path, seed: int) -> list[tuple[str, Record]]:
    return list(Player(corpus, work / f"coverage-{os.getpid()}", seed).play())


def with_codebook(bench: Bench) -> Iterator[list[str]]:
    """So few labels that the codebook is in the stack. Seeds share a folder, and its vectors."""
    table = dict(corpora(bench))["ag-news"].table.sample(2000, random_state=0)
    sections = _BY_LENGTH | {"effort": "pretrained", "targets": {"label": {"classes": NEWS}}}
    player = Player(Hidden(table, 0, 0, "", sections), bench.work / "coverage-codebook", 0)
    for size in (40, 150):
        record: Record = defaultdict(list)
        for seed in range(bench.seeds):
            player.seed = seed
            player.begin()
            player.label(size)
            for key, values in player.measure().items():
                record[key] += values
        yield [f"{size} at random", *row(record)]


def row(record: Record) -> list[str]:
    def cell(key: str) -> str:
        if key not in record:
            return ""
        is_ratio = key == "gap" or key.endswith("width")
        return f"{np.mean(record[key]):{'.2f' if is_ratio else '.0%'}}"

    return list(map(cell, _COLUMNS))


if __name__ == "__main__":
    bench, misplaced = Bench(__doc__, seeds=30), 0.0
    for name, corpus in corpora(bench):
        ways = defaultdict[str, Record](lambda: defaultdict(list))
        for played in Parallel(2)(
            delayed(play)(corpus, bench.work, seed) for seed in range(bench.seeds)
        ):
            for way, record in played:
                # The labels alone give a valid interval only where all are random.
                for key in (
                    key for key in record if way.startswith("random") or "width" not in key
                ):
                    ways[way][key] += record[key]
        print_table([name, *_COLUMNS.values()], ([way, *row(own)] for way, own in ways.items()))
        misplaced += sum(sum(own["misplaced"]) for own in ways.values())
    print(f"\nRows that changed sides, and chosen rows that were tested: {misplaced:.0f}")
    print_table(["ag-news, with a codebook", *_COLUMNS.values()], with_codebook(bench))
