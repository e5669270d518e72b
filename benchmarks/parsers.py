"""The fast parser's selector counts, against Beautiful Soup's on html5lib."""

import warnings
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

from bs4 import BeautifulSoup

from benchmarks.bench import Bench, print_table
from corpusmill.corpus.html import HtmlTree
from corpusmill.corpus.loading import load_part
from corpusmill.corpus.parsing import Parsing
from corpusmill.io.items import Item

_SELECTORS = ("a[href]", "img", "form", "table tr", "iframe", "h1, h2", "li a", "script")


def differences(path: Path) -> list[str]:
    source = load_part(Item(path.name, path.name), path.parent, Parsing()).source
    with warnings.catch_warnings(action="ignore"):
        tree, soup = HtmlTree(source), BeautifulSoup(source, "html5lib")
    for template in soup.select("template"):
        template.clear()  # html5lib leaves inside the page what a browser keeps out of it
    counts = {each: (len(tree.select(each)), len(soup.select(each))) for each in _SELECTORS}
    return [
        f"{path.name} `{each}` {ours} against {theirs}"
        for each, (ours, theirs) in counts.items()
        if ours != theirs
    ]


def rows(bench: Bench) -> Iterator[list[object]]:
    for corpus, every in (("webkb", 1), ("wcxb", 10)):
        pages = sorted((bench.corpus(corpus) / "documents").iterdir())[::every]
        with Pool(2) as pool:
            differing = list(filter(None, pool.map(differences, pages, 10)))
        yield [
            corpus,
            f"{len(pages):,}",
            f"{1 - len(differing) / len(pages):.2%}",
            "; ".join(each[0] for each in differing),
        ]


if __name__ == "__main__":
    print_table(["Corpus", "Pages", "All eight counts agree", "The rest"], rows(Bench(__doc__)))
