"""The waits of daily use: the default study beside one tuned SVM, an edit, and `predict`."""

import json
import subprocess
import tarfile
import venv
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path

import pandas as pd

from benchmarks.bench import Bench, Cost, Study, in_turn, measure
from benchmarks.goals import at_least, at_most
from benchmarks.invented import write_table
from corpusmill import paths

_RELEASE = "d97434f"


def beside_svm(bench: Bench) -> Iterator[list[str]]:
    emotions = bench.labels("goemotions").query("not label.str.contains('|', regex=False)")
    commonest = emotions["label"].value_counts().index[:22]
    tables = {
        "1,000 of ag-news, 4 classes": bench.labels("ag-news").sample(1000, random_state=0),
        "dutch-headlines, 3 classes": bench.labels("dutch-headlines"),
        "7,000 of goemotions, 22 classes": emotions[emotions["label"].isin(commonest)].sample(
            7000, random_state=0
        ),
    }
    for name, table in tables.items():
        yield _beside_svm(bench, name, table, 3)
    write_table(path := bench.work / "texts.csv", 10_000, 500, 10_000, classes=20)
    table = pd.read_csv(path)
    table["label"] = "class " + table["label"].astype(str)
    table["part"] = ["test" if row // 20 % 4 == 0 else "train" for row in range(len(table))]
    yield _beside_svm(bench, "10,000 texts of 500 words, 20 classes", table, 1)


def _beside_svm(bench: Bench, name: str, table: pd.DataFrame, goal: float) -> list[str]:
    study = bench.of_table(table[["id", "text", "label", "part"]], split={"column": "part"})
    script = ("-W", "ignore", bench.shared / "baseline/peers.py", "sklearn", study.folder)
    ours, theirs = in_turn(bench.runs, study.run_cold, partial(measure, *script))
    *row, times = at_most(goal).of_times(f"{name}: against one tuned SVM", ours, theirs)
    scores = study.model()["test"]["macro_f1"], json.loads(theirs.output)["macro_f1"]
    return [*row, "{}; macro-F1 {:.3f} against {:.3f}".format(times, *scores)]


def one_more_feature(bench: Bench) -> Iterator[list[str]]:
    study, declared = bench.study("wcxb"), {"tables": {"count": "table"}}

    def with_features(own: dict[str, dict[str, str]]) -> Study:
        return study.configured(features={"url_column": "url", "declared": own})

    cold, more = in_turn(
        bench.runs,
        lambda: with_features(declared).run_cold(),
        lambda: with_features(declared | {"forms": {"count": "form input"}}).run(),
    )
    yield at_most(0.35, "{:.0%}").of_times(
        "wcxb: one more declared feature, against the cold run", more, cold
    )


def selection(bench: Bench) -> Iterator[list[str]]:
    """Correlation takes no more than two classes."""
    table = bench.labels("ag-news").sample(2000, random_state=0)[["id", "text", "label"]]
    yield from _beside_none(bench, table, ("frequency", "chi2", "mutual_information", "lasso"))
    is_first = table["label"] == table["label"].iloc[0]
    yield from _beside_none(
        bench, table.assign(label=table["label"].where(is_first, "other")), ("correlation",)
    )


def _beside_none(bench: Bench, table: pd.DataFrame, methods: Sequence[str]) -> Iterator[list[str]]:
    study = bench.of_table(table)

    def run(method: str) -> Cost:
        return study.configured(selection={"method": method}).run_cold()

    plain, *costs = in_turn(bench.runs, *(partial(run, each) for each in ("none", *methods)))
    for method, cost in zip(methods, costs, strict=True):
        yield at_most(2.5).of_times(
            f"2,000 of ag-news: `{method}` against no selection", cost, plain
        )


def many_targets(bench: Bench) -> Iterator[list[str]]:
    table = bench.labels("ag-news").sample(400, random_state=0)[["id", "text", "label"]]
    study = bench.of_table(table.assign(**{f"label{n}": table["label"] for n in range(30)}))

    def run(count: int) -> Cost:
        return study.configured(targets={f"label{n}": {} for n in range(count)}).run_cold()

    many, few = in_turn(bench.runs, partial(run, 30), partial(run, 10))
    yield at_most(3).row(
        "30 targets against 10, in the main process",
        many.main_seconds / few.main_seconds,
        f"{many.main_seconds:.1f} s of its processor time against {few.main_seconds:.1f} s",
    )


def predicting(bench: Bench) -> Iterator[list[str]]:
    """Each version applies the model that it fitted itself."""
    table = bench.labels("goemotions")[["id", "text"]].sample(150_000, replace=True, random_state=0)
    table.assign(id=range(len(table))).to_csv(texts := bench.work / "new.csv", index=False)
    labelled = bench.labels("financial-phrasebank")[["id", "text", "label"]]
    sides = []
    for name, python in (("now", measure), ("released", _released(bench))):
        study = bench.of_table(labelled, name, report="brief")
        command = partial(python, "-m", "corpusmill")
        command("run", study.folder)
        model, output = study.result("targets/*/model"), study.folder / "new.parquet"
        sides.append(partial(_predict, command, model, texts, output))
    ours, theirs = in_turn(bench.runs, *sides)
    yield at_least(2.5).of_times(
        f"`predict` on 150,000 short texts, against {_RELEASE}", ours, theirs
    )


def _predict(command: partial[Cost], model: Path, texts: Path, output: Path) -> Cost:
    output.unlink(missing_ok=True)
    return command("predict", model, texts, "--output", output)


def _released(bench: Bench) -> Callable[..., Cost]:
    """`measure`, in a Python that has the release, with the libraries that it pinned."""
    archive = subprocess.check_output(["git", "-C", paths.HOME, "archive", _RELEASE])
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(bench.work / _RELEASE, filter="data")
    home = bench.work / _RELEASE
    venv.create(home / ".venv", clear=True, symlinks=True, with_pip=True)
    python = partial(measure, python=str(home / ".venv/bin/python"))
    python("-m", "pip", "install", "--quiet", "--constraint", home / "constraints.txt", "-e", home)
    python("-m", "compileall", "-q", home / "src")
    return python
