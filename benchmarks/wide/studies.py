"""Times a case's study: `corpusmill run`, and then its saved model's `predict` from Python."""

import math
import time
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

import corpusmill
from benchmarks.bench import Bench, Study, measure
from benchmarks.wide.cases import Case
from benchmarks.wide.corpus import sentences, write_besides
from benchmarks.wide.table import FOR_SCRIPTS, Times, row
from benchmarks.wide.writers import WRITERS


def rows(bench: Bench, cases: Iterable[Case]) -> Iterator[list[str]]:
    for case in cases:
        studies = (write_study(bench, case, size) for size in (case.size, 10 * case.size))
        times = [Times.median([_time(case, each) for _ in range(bench.runs)]) for each in studies]
        yield row(case.name, case.size, *times)


def write_study(bench: Bench, case: Case, size: int, name: str = "wide") -> Study:
    table, config = sentences(bench, size), case.config
    study, documents = bench.of_config(name, config), config["documents"]
    columns = ["id", *config["targets"]]
    if write := WRITERS.get(documents["path"]):
        table = table.assign(id=write(study.folder / documents["path"], table))
    else:
        write_besides(study.folder, table)
        columns += [documents.get("text_column", "text"), "party", "url"]
    pd.DataFrame(table[columns]).to_csv(study.folder / "labels.csv", index=False)
    return study


def _time(case: Case, study: Study) -> Times:
    cost, steps = study.run_cold(), defaultdict[str, float](float)
    for job in cost.jobs:
        steps[f"`{job.rule}`"] += job.seconds
    script = measure(
        "-W", "ignore", "-m", "benchmarks.wide.plain", study.folder, environment=FOR_SCRIPTS
    )
    if not script.output:
        return Times(cost.seconds, script.seconds, math.nan, math.nan, steps)
    model = corpusmill.load_model(
        study.result(f"targets/{next(iter(case.config['targets']))}/model")
    )
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        model.predict(study.folder / case.config["documents"]["path"])
    ours, theirs = time.perf_counter() - start, float(script.output)
    return Times(cost.seconds, script.seconds - theirs, ours, theirs, steps)
