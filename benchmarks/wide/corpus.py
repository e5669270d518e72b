"""The sentences of uk-manifestos, with a column for everything that a case may ask for."""

from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import Bench

N_TARGETS = 30


def sentences(bench: Bench, size: int) -> pd.DataFrame:
    """Twenty classes, and the many targets, are stretches of the manifestos laid end to end."""
    whole = bench.labels("uk-manifestos")
    whole = whole[whole["text"].map(str.isascii)].reset_index()  # so that any format can hold them
    table = whole.sample(size, random_state=0)
    place, numbers = table.index / len(whole), np.arange(size)
    ids, headings = [f"s{number:06}" for number in numbers], table["text"].str[:25].map(escape)
    return pd.DataFrame(
        {
            "id": ids,
            "text": table["text"],
            "heading": table["group"],
            "page": "<html><title>" + table["group"] + "</title><h1>" + headings + '</h1><p class="'
            + table["party"] + '">' + table["text"].map(escape) + ' <a href="/">Home</a></p>',
            "url": "https://" + table["party"] + ".example/" + table["year"] + "/" + ids,
            "party": table["party"],
            "year": table["year"],
            "two": np.where(table["label"] == "Economic", "economic", "other"),
            "twenty": [f"stretch {each}" for each in (place * 20).astype(int)],
            "several": table["label"] + "|" + table["party"],
            **{
                f"target{number}": np.where((place + number / 60) % 1 < 0.5, "in", "out")
                for number in range(N_TARGETS)
            },
        }
    )  # fmt: skip


def write_besides(folder: Path, table: pd.DataFrame) -> None:
    """A dictionary, and a network in which each sentence links to the next two of its manifesto."""
    words = table["text"].str.lower().str.findall("[a-z]{6,}").explode().value_counts().index[:200]
    (folder / "terms.txt").write_text("\n".join(words))
    following = (table.groupby("heading")["id"].shift(-step) for step in (1, 2))
    edges = pd.concat(pd.DataFrame({"source": table["id"], "target": each}) for each in following)
    edges.dropna().to_csv(folder / "edges.csv", index=False)
