"""`plain_commands NAME STUDY` does a command's work with pandas, and prints the seconds of that.

`fit` stands for the run: it leaves a pickled model and a table of predictions for the others.
"""

import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.wide.plain_readers import soup

PHRASE, SELECTOR, ID = "health service", "p.Con a", "s000007"


def _table() -> pd.DataFrame:
    return pd.read_csv("labels.csv", keep_default_na=False).set_index("id")


def _texts(pages: pd.Series) -> pd.Series:
    return pages.map(lambda page: soup(page).get_text(" "))


def _model() -> Any:
    return pickle.loads(Path("plain.pickle").read_bytes())


def _predicted() -> pd.DataFrame:
    return pd.read_parquet("plain.parquet")


def _fit() -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    table = _table()
    texts, is_known = _texts(table.pop("page")), table["two"] != ""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, GridSearchCV(LinearSVC(), {"C": [0.1, 1, 10]}, cv=3))
    model.fit(texts[is_known], table["two"][is_known])
    Path("plain.pickle").write_bytes(pickle.dumps(model))
    table.assign(text=texts, score=model.decision_function(texts)).to_parquet("plain.parquet")


def _uncertain() -> object:
    table = _predicted().query("two == ''")
    return table.loc[table["score"].abs().nsmallest(50).index].to_csv("plain.csv")


def _review() -> object:
    table = _predicted().query("two != ''")
    doubt = table["score"] * np.where(table["two"] == "other", -1, 1)
    return table.loc[doubt.nlargest(50).index].to_csv("plain.csv")


def _find() -> object:
    table = _predicted()
    return table["text"].str.count(rf"(?i)\b{PHRASE}\b").groupby(table["two"]).sum()


def _select() -> object:
    table = _table()
    return (
        table["page"].map(lambda page: len(soup(page).select(SELECTOR))).groupby(table["two"]).sum()
    )


def _explain() -> object:
    words, search = _model()
    parts = words.transform([_predicted()["text"][ID]]).toarray() * search.best_estimator_.coef_
    return pd.Series(parts[0], words.get_feature_names_out()).nlargest(8)


def _compare() -> object:
    first, second = (_predicted().query("two != ''") for _ in range(2))
    gain = np.subtract(
        *((x["score"] > 0) == (x["two"] == "other") for x in (first, second)), dtype=float
    )
    draws = np.random.default_rng(0).choice(gain, (1000, len(gain)))
    return np.quantile(draws.mean(axis=1), [0.025, 0.975])


COMMANDS: dict[str, Callable[[], object]] = {
    "fit": _fit,
    "init": lambda: _table().describe(include="all"),
    "random": lambda: _table().query("two == ''").sample(50).to_csv("plain.csv"),
    "uncertain": _uncertain,
    "review": _review,
    "find": _find,
    "select": _select,
    "explain": _explain,
    "compare": _compare,
    "preview": lambda: soup(_table()["page"][ID]).get_text(" "),
    "predict": lambda: pd.Series(_model().predict(_texts(_table()["page"]))).to_csv("plain.csv"),
}

if __name__ == "__main__":
    os.chdir(sys.argv[2])
    COMMANDS[sys.argv[1]]()
    start = time.perf_counter()
    COMMANDS[sys.argv[1]]()
    print(time.perf_counter() - start)
