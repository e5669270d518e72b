"""How time and memory grow, on invented corpora, with default settings."""

import os
import shutil
from collections.abc import Iterator

import pandas as pd

from benchmarks.bench import Bench, Cost, Study
from benchmarks.goals import at_least, at_most
from benchmarks.invented import N_CLASSES, write_pages, write_table

_LABELLED = 5000


def pages(bench: Bench) -> Iterator[list[str]]:
    folder, sheet, numbers = bench.work / "pages", bench.work / "pages.csv", range(_LABELLED)
    shutil.rmtree(folder, ignore_errors=True)

    def add(numbers: range) -> None:
        write_pages(folder, numbers)
        os.sync()  # or the disk would be catching up during the run

    add(range(20_000))
    ids = [f"{n // 1000:04}/{n}.html" for n in numbers]
    pd.DataFrame({"id": ids, "label": [n % N_CLASSES for n in numbers]}).to_csv(sheet, index=False)
    small, one_core = (bench.invented(folder, sheet).run(cores=cores) for cores in (2, 1))
    yield at_least(1.6, "{:.2f}×").row(
        "20,000 pages: two cores against one",
        one_core.seconds / small.seconds,
        _times(small, one_core),
    )

    add(range(20_000, 200_000))
    study = bench.invented(folder, sheet)
    large = study.run()
    name = "200,000 pages against 20,000"
    yield at_most(12).row(f"{name}: time", large.seconds / small.seconds, _times(large, small))
    yield at_most(2).row(
        f"{name}: memory",
        large.gigabytes / small.gigabytes,
        f"{large.gigabytes:.2f} GB against {small.gigabytes:.2f} GB; the cache holds "
        f"{_cache_bytes(study) / 200_000 / 1000:.0f} kB a page",
    )

    again = study.run()
    yield at_most(0.05, "{:.1%}").row(
        "Nothing changed, against the cold run", again.seconds / large.seconds, _times(again, large)
    )
    before = _fits(study)
    add(range(200_000, 202_000))
    more = study.run()
    yield at_most(0.1, "{:.1%}").row(
        "1% more unlabelled, against the cold run",
        more.seconds / large.seconds,
        _times(more, large),
    )
    yield at_most(0, "{:.0f}").row(
        "Models that it refits", len(_fits(study) - before), f"of {len(before)}"
    )


def tables(bench: Bench) -> Iterator[list[str]]:
    path = bench.work / "texts.csv"
    for count, length, labelled, goal in ((1_000_000, 20, 10_000, 4), (100_000, 150, 100_000, 8)):
        write_table(path, count, length, labelled)
        cost = bench.invented(path, path).run()
        yield at_most(goal, "{:.1f} GB").row(
            f"{count:,} texts of {length} words, {labelled:,} labelled: memory",
            cost.gigabytes,
            f"a run of {cost.seconds:.0f} s",
        )


def _times(first: Cost, second: Cost) -> str:
    return f"{first.seconds:.1f} s against {second.seconds:.1f} s"


def _cache_bytes(study: Study) -> int:
    return sum(path.stat().st_size for path in study.result("work").rglob("*"))


def _fits(study: Study) -> set[tuple[str, int]]:
    """Each job that fitted a model, with the time at which it did."""
    rules = ("fit_model", "fit_members", "stack_models", "save_model")
    logs = (log for rule in rules for log in study.result(f"logs/{rule}").rglob("*.log"))
    return {(str(log), log.stat().st_mtime_ns) for log in logs}
