"""Speed on two cores: beside its goals, and each feature beside the plain library call."""

from collections.abc import Callable, Iterator
from itertools import tee

from benchmarks import beside_script, growth, waits
from benchmarks.bench import LONG_JOBS, Bench, print_table
from benchmarks.goals import HEADER, at_most
from benchmarks.wide import cases, commands, studies, table

_Part = Callable[[Bench], Iterator[list[str]]]
_GOALS: dict[str, _Part] = {
    "script": beside_script.rows,
    "svm": waits.beside_svm,
    "edit": waits.one_more_feature,
    "selection": waits.selection,
    "targets": waits.many_targets,
    "predict": waits.predicting,
    "pages": growth.pages,
    "tables": growth.tables,
}
_WIDE: dict[str, _Part] = {
    "models": lambda bench: studies.rows(bench, cases.models()),
    "kinds": lambda bench: studies.rows(bench, cases.targets()),
    "methods": lambda bench: studies.rows(bench, cases.selection()),
    "blocks": lambda bench: studies.rows(bench, cases.blocks()),
    "formats": lambda bench: studies.rows(bench, cases.formats()),
    "commands": commands.rows,
}


def _growth(rows: list[list[str]]) -> list[str]:
    """Sorting grows 13 times from 1,000 to 10,000, and a square 100 times."""
    worst = max(rows, key=table.growth_of)
    return at_most(15).row(
        "The steepest growth at ten times the size",
        table.growth_of(worst),
        f"{worst[0]}: {worst[-1].partition(' ')[2]}",
    )


def _progress() -> list[str]:
    silent = [job for job in LONG_JOBS if not job.shows_progress]
    detail = f"of {len(LONG_JOBS)} in these runs; {', '.join(sorted({x.rule for x in silent}))}"
    return at_most(0, "{:.0f}").row(
        "Jobs of over ten seconds that did not say how far they were",
        len(silent),
        detail.removesuffix("; "),
    )


if __name__ == "__main__":
    bench = Bench(__doc__, parts=[*_GOALS, *_WIDE])
    if goals := [part for name, part in _GOALS.items() if name in bench.only]:
        print_table(HEADER, (row for part in goals for row in part(bench)))
    wide: list[list[str]] = []
    for name in (name for name in _WIDE if name in bench.only):
        shown, kept = tee(_WIDE[name](bench))
        print_table([name.title(), *table.HEADER[1:]], shown)
        wide += kept
    print_table(HEADER, [*([_growth(wide)] if wide else []), _progress()])
