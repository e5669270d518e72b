"""Speed beside its goals, on two cores: against peers, in daily use, and as a corpus grows."""

from benchmarks import beside_script, growth, waits
from benchmarks.bench import Bench, print_table
from benchmarks.goals import HEADER

_PARTS = {
    "script": beside_script.rows,
    "svm": waits.beside_svm,
    "edit": waits.one_more_feature,
    "selection": waits.selection,
    "targets": waits.many_targets,
    "predict": waits.predicting,
    "pages": growth.pages,
    "tables": growth.tables,
}

if __name__ == "__main__":
    bench = Bench(f"{__doc__} Its parts are: {', '.join(_PARTS)}.")
    print_table(HEADER, (row for name in bench.only or _PARTS for row in _PARTS[name](bench)))
