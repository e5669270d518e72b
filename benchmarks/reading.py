"""How well and how fast documents are read: main text beside trafilatura, and office files.

usage: python -m benchmarks.reading
"""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

import pandas as pd

from benchmarks.bench import Bench, print_table
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.parsing import Parsing
from corpusmill.io.items import Item, Unreadable


def word_f1(found: str, expected: str) -> float:
    own, gold = (Counter(re.findall(r"\w+", text.lower())) for text in (found, expected))
    return 2 * (own & gold).total() / (own.total() + gold.total() or 1)


def read(path: Path, parsing: Parsing) -> str:
    return load_document(Entry("", (Item(path.name, path.name),)), path.parent, parsing).text


def by_trafilatura(path: Path) -> str:
    import trafilatura

    return trafilatura.extract(path.read_bytes(), include_comments=False) or ""


def main_text_rows(
    name: str, folder: Path, gold: pd.DataFrame, is_unseen: Sequence[bool]
) -> Iterator[list[str]]:
    readers: dict[str, Callable[[Path], str]] = {
        "`content: all`": lambda path: read(path, Parsing()),
        "`content: main`": lambda path: read(path, Parsing(is_main_only=True)),
        "trafilatura": by_trafilatura,
    }
    for title, reader in readers.items():
        reader(folder / gold["id"].iloc[0])  # so that imports are not timed
        start = time.perf_counter()
        texts = [reader(folder / id) for id in gold["id"]]
        speed = len(texts) / (time.perf_counter() - start)
        scores = list(map(word_f1, texts, gold["gold"]))
        unseen = [score for score, counts in zip(scores, is_unseen, strict=True) if counts]
        yield [name, title, f"{mean(scores):.3f}", f"{mean(unseen):.3f}", f"{speed:.0f}"]


def office_rows(folder: Path) -> Iterator[list[str]]:
    expected = pd.read_csv(folder / "expected.csv", keep_default_na=False)
    for id, text in zip(expected["id"], expected["expected"], strict=True):
        start = time.perf_counter()
        try:
            outcome = f"{word_f1(read(folder / id, Parsing()), text):.2f}"
        except Unreadable as fault:
            outcome = f"{fault.status}: {fault.detail}"
        yield [id, outcome, f"{1000 * (time.perf_counter() - start):.0f}"]


def main() -> None:
    bench = Bench(__doc__)
    print_table(["File", "F1 on words", "Milliseconds"], office_rows(bench.corpus("office-files")))
    articles = bench.labels("article-extraction")
    pages = bench.labels("wcxb-gold").merge(bench.labels("wcxb")[["id", "part"]])
    pages = pages[pages["gold"] != ""]
    # The constants of main_text.py were set on every other article, and on training pages.
    corpora = [
        ("article-extraction", articles, [place % 2 == 1 for place in range(len(articles))]),
        ("wcxb", pages, list(pages["part"] == "test")),
    ]
    print_table(
        ["Pages", "Reader", "Mean F1 on words", "On pages not tuned on", "Pages a second"],
        (
            row
            for name, gold, is_unseen in corpora
            for row in main_text_rows(name, bench.corpus(name) / "documents", gold, is_unseen)
        ),
    )


if __name__ == "__main__":
    main()
