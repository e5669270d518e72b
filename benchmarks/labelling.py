"""Plays each way of labelling on a corpus whose labels are hidden, and checks what is claimed."""

import contextlib
import io
import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from sklearn.metrics import f1_score
from statsmodels.formula.api import ols
from statsmodels.stats.proportion import proportion_confint

import corpusmill
from benchmarks.in_process import run_in_process
from corpusmill import paths

ROUNDS = 3
# A value for each thing that a run claims, such as 1 for each interval that holds the truth.
Record = dict[str, list[float]]


@dataclass(frozen=True)
class Hidden:
    # With id, text, label and the columns that `sections` name.
    table: pd.DataFrame
    size: int
    round_size: int
    # A regular expression for the search that finds a third of the labels.
    keyword: str
    sections: dict[str, Any] = field(default_factory=dict)
    # A query for the documents of the early years.
    early: str | None = None


class Player:
    """One seed's studies. They share a folder, so that each document is read about once."""

    def __init__(self, corpus: Hidden, folder: Path, seed: int) -> None:
        self.corpus, self.folder, self.seed = corpus, folder, seed
        self.truth = corpus.table.set_index("id")["label"]
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "config").mkdir(parents=True)
        corpus.table.drop(columns="label").to_csv(folder / "documents.csv", index=False)
        self.study = corpusmill.Study(folder)

    def play(self) -> Iterator[tuple[str, Record]]:
        corpus, table = self.corpus, self.corpus.table
        self.begin()
        first = self.label(corpus.size)
        yield "random, by `label`", self.measure()
        before, chosen = self.study.split(), list[str]()
        for _ in range(ROUNDS):
            chosen += self.label(corpus.round_size, method="uncertain")
        yield "then three uncertain rounds", self.measure() | self.moves(before, chosen)
        before = self.study.split()
        self.label(corpus.round_size, by="label")
        yield "then a round by predicted class", self.measure() | self.moves(before, chosen)
        self.begin(first)
        yield "random, undeclared", self.measure()
        before = self.study.split()
        offered = self.follow_label_next()
        yield "then `label_next.csv` three times", self.measure() | self.moves(before, offered)
        self.begin(first + chosen)
        yield "uncertain rounds, pasted in", self.measure()
        hits = table[table["text"].str.contains(corpus.keyword) & ~table["id"].isin(first)]
        self.begin(first[corpus.size // 3 :] + self.sample(hits, corpus.size // 3))
        yield "a third found by keyword", self.measure()
        self.label(corpus.size * 3 // 4)
        yield "then the random round that mends it", self.measure()
        if corpus.early:
            self.begin(self.sample(table.query(corpus.early), corpus.size))
            yield "only the early years", self.measure()
        classes = [own for _, own in table.groupby("label")]
        self.begin([id for own in classes for id in self.sample(own, 2 * corpus.round_size)])
        yield "equal numbers of each class", self.measure()

    def sample(self, rows: pd.DataFrame, size: int) -> list[str]:
        return rows["id"].sample(min(size, len(rows)), random_state=self.seed).tolist()

    def begin(self, ids: list[str] | None = None) -> None:
        """Start anew: with no labels, or with these in a sheet that does not give their origin."""
        shutil.rmtree(self.folder / paths.ROUNDS, ignore_errors=True)
        self.configure(has_sheet=bool(ids))
        if ids:
            self.truth[ids].to_csv(self.folder / "labels.csv")
            self.run()

    def configure(self, *, has_sheet: bool, report: str = "brief") -> None:
        config = {
            "documents": {"path": "documents.csv"},
            "labels": {"path": ["labels.csv"] * has_sheet},
            "targets": {"label": {"classes": sorted(self.truth.unique())}},
            "report": report,
            "seed": self.seed,
        }
        (self.folder / paths.CONFIG).write_text(yaml.safe_dump(config | self.corpus.sections))

    def run(self, goal: Path = paths.RECEIPT) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            run_in_process(self.folder, goal)

    def label(self, size: int, **options: Any) -> list[str]:
        path = self.study.label(size, **options).path
        ids = self.fill_in(path, path)
        self.run()
        return ids

    def follow_label_next(self) -> list[str]:
        self.configure(has_sheet=True, report="full")
        (self.folder / paths.ROUNDS).mkdir()
        offered = []
        for number in range(ROUNDS):
            self.run(sheet := paths.label_next("label"))
            offered += self.fill_in(self.folder / sheet, self.folder / f"rounds/{number}.csv")
        self.configure(has_sheet=True)
        self.run()
        return offered

    def fill_in(self, blank: Path, filled: Path) -> list[str]:
        sheet = pd.read_csv(blank, dtype=str, keep_default_na=False)
        sheet.assign(label=sheet["id"].map(self.truth)).to_csv(filled, index=False)
        return sheet["id"].tolist()

    def moves(self, before: pd.DataFrame, chosen: list[str]) -> Record:
        parts = self.study.split().set_index("id")["part"]
        moved = parts[before["id"]].to_numpy() != before["part"].to_numpy()
        return {"misplaced": [moved.sum() + (parts[chosen] == "test").sum()]}

    def measure(self) -> Record:
        predictions = self.study.predictions()
        rest = predictions[predictions["label"].isna()]
        truth = rest["id"].map(self.truth)
        by_class = rest.assign(gap=rest["label_confidence"] - (truth == rest["label_predicted"]))
        metrics = self.study.metrics("label")
        record = {"gap": by_class.groupby("label_predicted")["gap"].mean().abs().tolist()}
        if interval := metrics["models"][metrics["chosen"]]["interval"]:
            low, high = interval["macro_f1"]
            record["score"] = [
                low <= f1_score(truth, rest["label_predicted"], average="macro") <= high
            ]
        record |= self.shares(predictions.dropna(subset="label")) | self.regressions()
        findings = json.loads((self.folder / paths.published(paths.FINDINGS)).read_bytes())
        mends = (each["message"] for each in findings if each["code"] == "unrepresentative_labels")
        is_stopped = any("corpusmill label" in message for message in mends)
        assert is_stopped == ("shares" not in record) == ("score" not in record)
        return record | {"given": [not is_stopped]}

    def shares(self, labelled: pd.DataFrame) -> Record:
        record: Record = {}
        table = self.corpus.table.assign(is_labelled=self.corpus.table["id"].isin(labelled["id"]))
        for by, own in (
            self.study.estimates("label").dropna(subset="low").groupby("by", dropna=False)
        ):
            is_whole = pd.isna(by)
            keys = "" if is_whole else table[by.split(":")].astype(str).agg(", ".join, axis=1)
            counts = pd.crosstab(
                table.assign(key=keys)["key"], [table["is_labelled"], table["label"]]
            )
            values, classes = own["value"].fillna(""), own["class"]
            everything, known = counts.T.groupby("label").sum().T, counts[True]
            true = _cells(everything, values, classes) / own["documents"]
            held = (own["low"] <= true + 1e-12) & (true - 1e-12 <= own["high"])
            record.setdefault("shares" if is_whole else "groups", []).extend(held)
            low, high = proportion_confint(
                _cells(known, values, classes), own["labelled"], method="wilson"
            )
            ratio = (own["high"] - own["low"]).mean() / (high - low).mean()
            record.setdefault("width" if is_whole else "group width", []).append(ratio)
            assert (own["high"] > own["low"]).all()
        return record

    def regressions(self) -> Record:
        record: Record = {}
        if not self.corpus.sections.get("estimate", {}).get("regress"):
            return record
        table, labelled = self.corpus.table, self.study.split()["id"]
        found = self.study.regression("label").dropna(subset="low")
        for (formula, name), own in found.groupby(["formula", "class"]):
            data = table.assign(y=1.0 * (table["label"] == name))
            true = ols(f"y ~ {formula}", data).fit().params[own["term"]].to_numpy()
            record.setdefault("terms", []).extend((own["low"] <= true) & (true <= own["high"]))
            alone = ols(f"y ~ {formula}", data[data["id"].isin(labelled)]).fit(cov_type="HC1")
            widths = np.diff(alone.conf_int().loc[own["term"]])[:, 0]
            record.setdefault("term width", []).extend((own["high"] - own["low"]) / widths)
        return record


def _cells(counts: pd.DataFrame, rows: pd.Series, columns: pd.Series) -> Any:
    return counts.stack().reindex(list(zip(rows, columns, strict=True)), fill_value=0).to_numpy()
