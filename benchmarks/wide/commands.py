"""Times each command, and its twin in Python, on a default study of pages that is half labelled."""

import math
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import corpusmill
from benchmarks.bench import Bench, Study, measure
from benchmarks.wide.corpus import sentences
from benchmarks.wide.plain_commands import ID, PHRASE, SELECTOR
from benchmarks.wide.table import FOR_SCRIPTS, Times, row
from corpusmill import paths

_SIZE = 1000


@dataclass(frozen=True)
class _Command:
    name: str
    arguments: Sequence[object]
    python: Callable[[], object] | None
    # Its name in plain_commands.py.
    plain: str
    # Takes away what an earlier try has left.
    reset: Callable[[], object] = lambda: None


def rows(bench: Bench) -> Iterator[list[str]]:
    sizes = []
    for size in (_SIZE, 10 * _SIZE):
        study, other = _study(bench, size, "wide"), _study(bench, size, "other", models=["svm"])
        other.run()
        sizes.append(
            {
                each.name: Times.median([_time(each, study) for _ in range(bench.runs)])
                for each in _commands(study, other)
            }
        )
    small, large = sizes
    return (row(name, _SIZE, small[name], large[name]) for name in small)


def _study(bench: Bench, size: int, name: str, **sections: object) -> Study:
    table = sentences(bench, size)[["id", "page", "two"]]
    table.iloc[size // 2 :, -1] = ""
    documents = {"path": "labels.csv", "text_column": "page"}
    return bench.of_table(table, name, documents=documents, targets={"two": {}}, **sections)


def _commands(study: Study, other: Study) -> Iterator[_Command]:
    folder, own = study.folder, corpusmill.Study(study.folder)
    table, model = folder / "labels.csv", folder / "results/targets/two/model"
    new, remove = folder.with_name("new"), partial(shutil.rmtree, ignore_errors=True)
    init = ["init", new, "--documents", table, "--labels", table, "--target", "two"]
    yield _Command("`init`", init, None, "init", partial(remove, new))
    yield _Command("`run`", ["run", folder], own.run, "fit", study.clear)
    yield _Command("`run`, with nothing changed", ["run", folder], own.run, "fit")
    for name, arguments, python, plain in (
        ("find", ["find", folder, PHRASE], partial(own.find, PHRASE), "find"),
        (
            "find --selector",
            ["find", folder, "--selector", SELECTOR],
            partial(own.find, selector=SELECTOR),
            "select",
        ),
        ("explain", ["explain", folder, ID], partial(own.explain, ID), "explain"),
        (
            "compare",
            ["compare", folder, other.folder],
            partial(own.compare, other.folder),
            "compare",
        ),
        ("preview", ["preview", ID, "--study", folder], None, "preview"),
        (
            "predict",
            ["predict", model, table],
            lambda: corpusmill.load_model(model).predict(table),
            "predict",
        ),
    ):
        yield _Command(f"`{name}`", arguments, python, plain)
    for method in ("random", "uncertain", "review"):
        yield _Command(
            f"`label`, {method}",
            ["label", folder, "--size", 50, "--method", method],
            partial(own.label, 50, method=method),
            method,
            partial(remove, folder / paths.ROUNDS),
        )


def _time(command: _Command, study: Study) -> Times:
    command.reset()
    whole, python = measure("-m", "corpusmill", *command.arguments).seconds, math.nan
    # The first call loads the libraries, which a run leaves to a process of its own.
    for call in [command.python] * (1 if command.plain == "fit" else 2) if command.python else ():
        command.reset()
        start = time.perf_counter()
        call()
        python = time.perf_counter() - start
    script = measure(
        "-W",
        "ignore",
        "-m",
        "benchmarks.wide.plain_commands",
        command.plain,
        study.folder,
        environment=FOR_SCRIPTS,
    )
    library = float(script.output)
    return Times(whole, script.seconds - library, python, library)
