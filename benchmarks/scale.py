"""How time and memory grow, on invented corpora, with default settings."""

import shutil
from collections.abc import Iterator

import pandas as pd

from benchmarks.bench import Bench, Cost, Study, print_table
from benchmarks.invented import N_CLASSES, write_pages, write_table


def _row(name: str, cost: Cost, note: str = "") -> list[object]:
    return [name, f"{cost.seconds:.0f} s", f"{cost.gigabytes:.2f} GB", note]


def pages(bench: Bench) -> Iterator[list[object]]:
    folder, numbers = bench.work / "pages", range(5000)
    shutil.rmtree(folder, ignore_errors=True)
    sheet = pd.DataFrame(
        {
            "id": [f"{n // 1000:04}/{n}.html" for n in numbers],
            "label": [n % N_CLASSES for n in numbers],
        }
    )
    sheet.to_csv(bench.work / "pages.csv", index=False)

    def cold() -> Study:
        return bench.invented(folder, bench.work / "pages.csv")

    write_pages(folder, range(20_000))
    small, one_core = cold().run(), cold().run(cores=1)
    yield _row("20,000 pages, 5,000 labelled", small)
    yield _row(
        "the same on one core", one_core, f"two are {one_core.seconds / small.seconds:.2f}× faster"
    )
    write_pages(folder, range(20_000, 200_000))
    study = cold()
    large = study.run()
    yield _row(
        "200,000 pages, 5,000 labelled",
        large,
        f"{large.seconds / small.seconds:.1f}× the time, {large.gigabytes / small.gigabytes:.1f}× "
        "the memory",
    )
    again = study.run()
    yield _row(
        "again, with nothing changed", again, f"{again.seconds / large.seconds:.1%} of the cold run"
    )
    fitted = study.result("targets/*/model").stat().st_mtime_ns
    write_pages(folder, range(200_000, 202_000))
    more = study.run()
    refit = (
        "no refit" if study.result("targets/*/model").stat().st_mtime_ns == fitted else "refitted"
    )
    cache = sum(path.stat().st_size for path in study.result("work").rglob("*")) / 202_000
    yield _row(
        "again, with 1% more unlabelled",
        more,
        f"{more.seconds / large.seconds:.1%} of the cold run, {refit}; the cache holds "
        f"{cache / 1000:.1f} kB a page",
    )


def tables(bench: Bench) -> Iterator[list[object]]:
    path = bench.work / "texts.csv"
    for count, length, labelled in ((1_000_000, 20, 10_000), (100_000, 150, 100_000)):
        write_table(path, count, length, labelled)
        yield _row(
            f"{count:,} texts of {length} words, {labelled:,} labelled",
            bench.invented(path, path).run(),
        )


if __name__ == "__main__":
    bench = Bench(__doc__)
    bench.work.mkdir(parents=True, exist_ok=True)
    print_table(
        ["Study", "Time", "Largest process", ""],
        (row for part in (pages, tables) for row in part(bench)),
    )
