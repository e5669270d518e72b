"""Each block's features by the usual library: a transformer that takes the table of documents."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, OneHotEncoder

from benchmarks.wide.plain_readers import soup

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SELECTORS = ["a[href]", "h1", "p.Con"]


def _of(column: str, each: Callable[[str], object], then: Any) -> Any:
    return make_pipeline(FunctionTransformer(lambda table: list(map(each, table[column]))), then)


def _terms(**options: Any) -> Any:
    return TfidfVectorizer(**{"ngram_range": (1, 2), "min_df": 2, "sublinear_tf": True} | options)


def _statistics(text: str) -> list[float]:
    words = re.findall(r"\w+", text.lower())
    patterns = (r"[.!?]", r"[,;:]", r"[A-Z]", r"\d", r"[aeiouy]+", r"\b(I|we|you|they)\b")
    return [len(text), len(words), len(set(words)), *(len(re.findall(x, text)) for x in patterns)]


def _shape(page: str) -> list[int]:
    tree = soup(page)
    lengths = [len(each.get_text().split()) for each in tree.find_all(["p", "h1", "a"])]
    return [len(tree.find_all()), len(lengths), max(lengths), min(lengths)]


def _declared(page: str) -> list[int]:
    return list(map(len, map(soup(page).select, SELECTORS)))


def _zones(page: str) -> str:
    return " ".join(each.get_text() for each in soup(page).find_all(["title", "h1", "a"]))


def _markup(page: str) -> str:
    return " ".join(" ".join([each.name, *each.get("class", [])]) for each in soup(page).find_all())


def _linguistic() -> Any:
    parser = import_module("spacy").load("en_core_web_sm", exclude=["parser", "lemmatizer"])

    def tags(table: pd.DataFrame) -> list[str]:
        parsed = parser.pipe(table["text"])
        return [" ".join(f"{word.pos_} {word.ent_type_}" for word in each) for each in parsed]

    return make_pipeline(FunctionTransformer(tags), _terms())


@cache
def encoder() -> tuple[Any, Any]:
    library = import_module("transformers")
    library.logging.disable_progress_bar()
    return library.AutoTokenizer.from_pretrained(ENCODER), library.AutoModel.from_pretrained(
        ENCODER
    )


def mean_vectors(texts: list[str]) -> Any:
    tokenizer, model = encoder()
    tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
    mask = tokens["attention_mask"][..., None]
    return (model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)


def embed(table: pd.DataFrame) -> Any:
    """In batches of like length, as sentence-transformers does it."""
    texts, order = table["text"].to_numpy(), np.argsort(table["text"].str.len().to_numpy())
    with import_module("torch").no_grad():
        batches = np.array_split(texts[order], len(texts) // 32 + 1)
        return np.vstack([mean_vectors(list(each)) for each in batches])[np.argsort(order)]


def adjacency(ids: pd.Series) -> Any:
    """Each row is a document's neighbours, and sums to 1."""
    ends = pd.read_csv("edges.csv").apply(pd.Index(ids).get_indexer).to_numpy().T
    links = sparse.csr_array((np.ones(ends.shape[1]), ends), shape=(len(ids), len(ids)))
    return import_module("sklearn.preprocessing").normalize(links + links.T, "l1")


def _words() -> Any:
    return _of("text", str, _terms())


BLOCKS: dict[str, Callable[[], Any]] = {
    "declared": lambda: _of("page", _declared, MaxAbsScaler()),
    "dictionaries": lambda: _of(
        "text", str, CountVectorizer(vocabulary=Path("terms.txt").read_text().split())
    ),
    "columns": lambda: _of("party", lambda party: [party], OneHotEncoder()),
    "statistics": lambda: _of("text", _statistics, MaxAbsScaler()),
    "shape": lambda: _of("page", _shape, MaxAbsScaler()),
    "words": _words,
    "characters": lambda: _of("text", str, _terms(analyzer="char_wb", ngram_range=(2, 5))),
    "zones": lambda: _of("page", _zones, _terms()),
    "markup": lambda: _of("page", _markup, _terms()),
    "url": lambda: _of("url", str, _terms()),
    # These are averaged over the network once all documents have them.
    "neighbours": _words,
    "linguistic": _linguistic,
    "embeddings": lambda: FunctionTransformer(embed),
}
