"""How time and memory grow, on invented corpora, with default settings."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import pandas as pd

from benchmarks.bench import Bench, Cost, Study, in_turn
from benchmarks.goals import at_least, at_most
from benchmarks.invented import N_CLASSES, write_pages, write_table

_LABELLED = 5000


def pages(bench: Bench) -> Iterator[list[str]]:
    folder, sheet = bench.work / "pages", bench.work / "pages.csv"
    shutil.rmtree(folder, ignore_errors=True)

    def add(numbers: range) -> None:
        write_pages(folder, numbers)
        os.sync()  # or the disk would be catching up during the run

    def label(numbers: Sequence[int]) -> None:
        rows = [(f"{n // 1000:04}/{n}.html", n % N_CLASSES) for n in numbers]
        pd.DataFrame(rows, columns=["id", "label"]).to_csv(sheet, index=False)

    add(range(20_000))
    label(range(_LABELLED))
    study = bench.invented(folder, sheet)
    small, one_core = in_turn(bench.runs, study.run_cold, partial(study.run_cold, cores=1))
    yield at_least(1.6, "{:.2f}×").row(
        "20,000 pages: two cores against one",
        one_core.seconds / small.seconds,
        _times(small, one_core),
    )

    add(range(20_000, 200_000))
    [large] = in_turn(bench.runs, study.run_cold)
    name = "200,000 pages against 20,000"
    yield at_most(12).row(f"{name}: time", large.seconds / small.seconds, _times(large, small))
    yield at_most(2).row(
        f"{name}: memory",
        large.gigabytes / small.gigabytes,
        f"{large.gigabytes:.2f} GB against {small.gigabytes:.2f} GB; the cache holds "
        f"{_cache_bytes(study) / 200_000 / 1000:.0f} kB a page",
    )

    [again] = in_turn(bench.runs, study.run)
    yield at_most(0.03, "{:.1%}").of_times("Nothing changed, against the cold run", again, large)
    before, starts, rounds = _fits(study), count(200_000, 2000), count(1)

    def with_more_pages() -> Cost:
        add(range(start := next(starts), start + 2000))
        return study.run()

    def with_more_labels() -> Cost:
        """They are spread over the corpus, as a round's are."""
        spread = (range(_LABELLED + each, 200_000, 1951) for each in range(next(rounds)))
        label([*range(_LABELLED), *(number for own in spread for number in own)])
        return study.run()

    [more] = in_turn(bench.runs, with_more_pages)
    yield at_most(0.1, "{:.1%}").of_times("1% more unlabelled, against the cold run", more, large)
    yield at_most(0, "{:.0f}").row(
        "Models that it refits", len(_fits(study) - before), f"of {len(before)}"
    )
    [more] = in_turn(bench.runs, with_more_labels)
    yield at_most(0.35, "{:.0%}").of_times("100 more labels, against the cold run", more, large)


def tables(bench: Bench) -> Iterator[list[str]]:
    path = bench.work / "texts.csv"
    for size, length, labelled, goal in ((5_000_000, 20, 10_000, 2), (100_000, 150, 100_000, 8)):
        write_table(path, size, length, labelled)
        cost = bench.invented(path, path).run()
        yield at_most(goal, "{:.1f} GB").row(
            f"{size:,} texts of {length} words, {labelled:,} labelled: memory",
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
